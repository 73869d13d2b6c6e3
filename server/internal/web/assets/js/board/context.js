// What a board's page tells beside the rows: the period, and the ladder of grades or tiers.

import { allMarques } from '../api/lookup.js';
import { request, required } from '../api/request.js';
import { gradeBadge, tierBadge } from '../ui/badge.js';
import { h } from '../ui/dom.js';
import { day, words } from '../ui/format.js';
import { hint, panel } from '../ui/layout.js';

/** @import { MarqueNameFragment as Marque } from '#generated' */
/** @import { Child } from '../ui/dom.js' */

const RACING = /* GraphQL */ `
  query RacingContext { season { number endsAt } grades { grade designation minRating seats } }`;

const QUIZ = /* GraphQL */ `query QuizContext { quizTiers { tier minRating } }`;

/**
 * @typedef {object} Context
 * @property {string} period
 * @property {Child} ladder
 * @property {Marque[]} marques
 * @property {number} [seats] How many of the best pilots wear C6.
 */

/**
 * A failure gives an empty context, so that the board itself can still be shown.
 * @param {string} board
 * @returns {Promise<Context>}
 */
export function loadContext(board) {
  const loading = board === 'pilots' ? racingContext() : quizContext(board);
  return loading.catch(() => ({ period: 'Standings', ladder: null, marques: [] }));
}

async function racingContext() {
  const { season, grades } = await request(RACING);
  const { number, endsAt } = required(season);
  const rungs = grades.map(({ grade, designation, minRating }) => rung([gradeBadge(grade), words(designation)], minRating));
  const seats = grades.find(({ grade }) => grade === 'C6')?.seats ?? 0;
  return {
    period: `Season ${number} · ends ${day(endsAt)}`,
    ladder: panel('Grades', h('ul', { class: 'ladder' }, rungs.reverse()),
      hint('A grade also takes races.', seats > 0 && ` The season’s top ${seats} wear C6 for as long as they hold their seat.`)),
    marques: [],
    seats,
  };
}

/** @param {string} board */
async function quizContext(board) {
  const [{ quizTiers }, marques] = await Promise.all([request(QUIZ), board === 'quiz' ? allMarques() : []]);
  const rungs = quizTiers.map(({ tier, minRating }) => rung(tierBadge(tier), minRating));
  return {
    period: board === 'quiz' ? 'Quiz standings' : 'Quiz · points gained this month',
    ladder: panel('Tiers', h('ul', { class: 'ladder' }, rungs.reverse())),
    marques,
  };
}

/**
 * @param {Child} label
 * @param {number | null} minRating
 */
function rung(label, minRating) {
  return h('li', {}, label, minRating !== null && h('span', { class: 'from' }, `${minRating}+`));
}

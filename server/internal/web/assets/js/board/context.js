// What a board's page tells beside the rows: the period, and the ladder of grades or tiers.

import { allMarques } from '../api/lookup.js';
import { request } from '../api/request.js';
import { gradeBadge, tierBadge } from '../ui/badge.js';
import { h } from '../ui/dom.js';
import { day, words } from '../ui/format.js';
import { hint, panel } from '../ui/layout.js';

/** @import { Grade, Marque, Tier } from '../api/types.js' */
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
 * The board matters more than its context, so a failure here leaves the context bare.
 * @param {string} board
 * @returns {Promise<Context>}
 */
export function loadContext(board) {
  const loading = board === 'pilots' ? racingContext() : quizContext(board);
  return loading.catch(() => ({ period: 'Standings', ladder: null, marques: [] }));
}

async function racingContext() {
  /** @type {{season: {number: number, endsAt: string}, grades: {grade: Grade, designation: string, minRating: number | null, seats: number | null}[]}} */
  const { season, grades } = await request(RACING);
  const rungs = grades.map(({ grade, designation, minRating }) => rung([gradeBadge(grade), words(designation)], minRating));
  const seats = grades.find(({ grade }) => grade === 'C6')?.seats ?? 0;
  return {
    period: `Season ${season.number} · ends ${day(season.endsAt)}`,
    ladder: panel('Grades', h('ul', { class: 'ladder' }, rungs.reverse()),
      hint('A grade also takes races.', seats > 0 && ` The season’s top ${seats} wear C6 for as long as they hold their seat.`)),
    marques: [],
    seats,
  };
}

/** @param {string} board */
async function quizContext(board) {
  /** @type {[{quizTiers: {tier: Tier, minRating: number | null}[]}, Marque[]]} */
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

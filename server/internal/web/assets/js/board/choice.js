// Which board an address means. The app and the overlay spell it the same way.

import { countryName } from '../ui/country.js';
import { rating, signed, words } from '../ui/format.js';

/** @import { BoardInput, BoardKind, MarqueNameFragment as Marque } from '#generated' */

/**
 * @typedef {object} Choice
 * @property {string} board `pilots`, `quiz` or `month`.
 * @property {Record<string, string>} filter The API takes one filter at most, and refuses more.
 * @property {BoardKind} kind
 * @property {string} name The name of the whole board.
 * @property {string} member What one of its players is called.
 * @property {string} measure What its score is called.
 * @property {number} band How many points one bar of its distribution covers.
 * @property {(score: number) => string} format
 */

/** @type {Map<string, Omit<Choice, 'board' | 'filter'>>} */
const BOARDS = new Map([
  ['pilots', { kind: 'PILOTS', name: 'Pilots', member: 'pilot', measure: 'Rating', band: 50, format: rating }],
  ['quiz', { kind: 'QUIZ', name: 'Quiz', member: 'player', measure: 'Rating', band: 50, format: rating }],
  ['month', { kind: 'QUIZ_MONTHLY_GAIN', name: 'Climbers of the month', member: 'player', measure: 'Gain', band: 20, format: signed }],
]);

export const DIVISIONS = ['I', 'II', 'III', 'IV', 'V'];

/**
 * @param {string} board
 * @param {URLSearchParams} query
 * @returns {Choice}
 */
export function chooseBoard(board, query) {
  const traits = BOARDS.get(board);
  if (!traits) throw new Error(`board must be pilots, quiz or month, not "${board}"`);
  /** @type {Record<string, string>} */
  const filter = {};
  for (const name of ['division', 'marque', 'country', 'club']) {
    const value = query.get(name)?.trim();
    if (value) filter[name] = name === 'division' || name === 'country' ? value.toUpperCase() : value;
  }
  if (filter.division && !DIVISIONS.includes(filter.division)) {
    throw new Error(`division must be I, II, III, IV or V, not "${filter.division}"`);
  }
  return { board, filter, ...traits };
}

/**
 * @param {Choice} choice
 * @returns {BoardInput}
 */
export function boardInput({ kind, filter }) {
  return { kind, ...filter };
}

/**
 * @param {Choice} choice
 * @param {Marque[]} marques
 */
export function boardTitle({ name, filter: { division, marque, country, club } }, marques) {
  if (division) return `Division ${division}`;
  if (marque) return marques.find(({ id }) => id === marque)?.name ?? words(marque.replaceAll('-', ' '));
  if (country) return countryName(country);
  return club ?? name;
}

// A rating's history as a line, with one step for each race, round or correction.

import { h, svg } from '../ui/dom.js';
import { counted, moment, rating, signed } from '../ui/format.js';

/** @import { ChangeFragment as Change } from '#generated' */

export const CHANGE = /* GraphQL */ `fragment Change on RatingChange { before after at correction }`;

const GRID_STEPS = [5, 10, 25, 50, 100, 250, 500];
const MAX_GRID_GAPS = 4;

/**
 * The plot stretches to its box, so the labels are HTML beside it and keep their shape.
 * @param {Change[]} newestFirst At least one.
 */
export function ratingChart(newestFirst) {
  const changes = [...newestFirst].reverse();
  const values = [changes[0].before, ...changes.map(({ after }) => after)];
  const grid = gridLines(Math.min(...values), Math.max(...values));
  const [top, bottom] = [grid[0], grid[grid.length - 1]];
  const x = (/** @type {number} */ i) => (100 * i) / changes.length;
  const y = (/** @type {number} */ value) => (100 * (top - value)) / (top - bottom);
  const points = values.map((value, i) => `${x(i)},${y(value)}`).join(' ');
  const corrections = changes.filter(({ correction }) => correction).length;
  const summary = `The rating went from ${rating(values[0])} to ${rating(newestFirst[0].after)}` +
    (corrections > 0 ? `, with ${counted(corrections, 'correction')}` : '');

  return h('figure', { class: 'chart' },
    h('div', { class: 'scale', 'aria-hidden': 'true' }, grid.map((value) => h('span', {}, value))),
    svg('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': summary },
      grid.map((value) => svg('line', { x1: 0, x2: 100, y1: y(value), y2: y(value) })),
      svg('polygon', { points: `0,100 ${points} 100,100` }),
      svg('polyline', { points }),
      // A line of no length with square ends is a square that does not stretch with the plot.
      changes.map(({ after, correction }, i) => correction && svg('path', { class: 'correction', d: `M${x(i + 1)},${y(after)}h0` })),
      changes.map(({ before, after, at, correction }, i) => svg('rect', { x: x(i), width: x(1), height: 100 },
        svg('title', {}, `${moment(at)}: ${correction ? 'corrected to ' : ''}${rating(after)} (${signed(after - before)})`)))),
    h('figcaption', {},
      h('div', { class: 'axis' }, h('span', {}, moment(changes[0].at)), h('span', {}, moment(newestFirst[0].at))),
      corrections > 0 && h('p', { class: 'hint legend' }, 'A correction of earlier results')));
}

/**
 * Round values that enclose a range, highest first.
 * @param {number} low
 * @param {number} high
 */
function gridLines(low, high) {
  const step = GRID_STEPS.find((size) => (high - low) / size <= MAX_GRID_GAPS) ?? 1000;
  const top = Math.floor(high / step) + 1;
  return Array.from({ length: top - Math.floor(low / step) + 1 }, (_, i) => (top - i) * step);
}

// How a board's scores are spread, as a histogram.

import { h } from '../ui/dom.js';
import { counted } from '../ui/format.js';

/** @import { PlayerSummaryFragment } from '#generated' */

/** @typedef {NonNullable<PlayerSummaryFragment['distribution']>[number]} Band */

/**
 * @param {Band[]} bands Lowest first, and at least one.
 * @param {string} member What a player of this board is called.
 * @param {number} [marked] A score whose band stands out.
 */
export function histogram(bands, member, marked) {
  const low = bands[0].from;
  const high = bands[bands.length - 1].to;
  const tallest = bands.reduce((a, b) => (b.count > a.count ? b : a));
  const describe = (/** @type {Band} */ { from, to, count }) => `${from} to ${to}: ${counted(count, member)}`;
  const bars = bands.map((band) => h('span', {
    title: describe(band),
    class: marked !== undefined && band.from <= marked && marked < band.to && 'marked',
    '--left': (band.from - low) / (high - low),
    '--width': (band.to - band.from) / (high - low),
    '--height': band.count / tallest.count,
  }));
  return h('figure', { class: 'histogram' },
    h('div', { class: 'bars', role: 'img', 'aria-label': `Scores run from ${low} to ${high}` }, bars),
    h('div', { class: 'axis', 'aria-hidden': 'true' }, [low, Math.round((low + high) / 2), high].map((score) => h('span', {}, score))),
    h('figcaption', { class: 'hint' }, `Busiest band, ${describe(tallest)}`));
}

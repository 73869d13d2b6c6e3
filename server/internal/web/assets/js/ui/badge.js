// The badges that show a pilot's grade, a quiz tier and a creature's class, and the mark of a correction.

import { h } from './dom.js';
import { words } from './format.js';

/** @import { Grade, QuizTier as Tier } from '#generated' */

/** @type {(Grade | Tier)[][]} Lowest first. */
const LADDERS = [
  ['C1', 'C2', 'C3', 'C4', 'C5', 'C6'],
  ['ROOKIE', 'CLUB_DRIVER', 'GENTLEMAN_DRIVER', 'PRO', 'WORKS_DRIVER', 'GRAND_MASTER'],
];

const CLASSES = ['I', 'II', 'III', 'IV', 'V'];

/**
 * From 1 to 6, or 0 for someone who has no grade or tier yet.
 * @param {Grade | Tier | null} standing
 */
export function level(standing) {
  return standing ? Math.max(...LADDERS.map((ladder) => ladder.indexOf(standing))) + 1 : 0;
}

/** @param {Grade | null} grade */
export function gradeBadge(grade) {
  return grade && h('span', { class: 'badge', 'data-level': level(grade) }, grade);
}

/**
 * The one word of a tier's name that a narrow place has room for.
 * @param {Tier} tier
 */
export function shortTier(tier) {
  return words(tier.replace(/^GRAND_|_DRIVER$/, ''));
}

/** @param {Tier | null} tier */
export function tierBadge(tier) {
  if (!tier) return null;
  const [before, after] = words(tier).split(shortTier(tier));
  return h('span', { class: 'badge tier', 'data-level': level(tier) }, h('span', {}, before), shortTier(tier), h('span', {}, after));
}

/**
 * @param {string | null} name
 * @param {string} [label]
 */
export function classBadge(name, label = name ? `Class ${name}` : 'No class') {
  return h('span', { class: 'badge', 'data-level': CLASSES.indexOf(name ?? '') + 1 }, label);
}

/**
 * Says in a word what a correction did to a race or an entry.
 * @param {'Voided' | 'Struck' | 'Amended' | 'Moved up' | null} verdict
 */
export function correctionMark(verdict) {
  return verdict && h('span', {}, ' ', h('small', { class: 'corrected' }, verdict));
}

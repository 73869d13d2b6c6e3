// A specimen's card: its eight stats, drawn, and the build behind them.

import { h, svg } from '../ui/dom.js';
import { words } from '../ui/format.js';
import { figures, hint, panel } from '../ui/layout.js';

/** @import { SpecimenCardFragment as Specimen } from '#generated' */

export const SPECIMEN = /* GraphQL */ `
  fragment SpecimenCard on Specimen {
    card { spd acc stm stb agi trc jmp eff }
    genome { len fib met sta tor jnt gir ten mas legs foot }
    archetype { kind shinesOn strugglesOn }
  }`;

/** @type {[keyof Specimen['card'], string][]} */
const STATS = [
  ['spd', 'Top speed'], ['acc', 'Acceleration'], ['stm', 'Stamina'], ['stb', 'Stability'],
  ['agi', 'Agility'], ['trc', 'Traction'], ['jmp', 'Jump'], ['eff', 'Efficiency'],
];

/** @type {[Exclude<keyof Specimen['genome'], 'foot'>, string][]} */
const GENES = [
  ['len', 'Limb length'], ['fib', 'Fast fiber'], ['met', 'Metabolism'], ['sta', 'Stance height'], ['tor', 'Torso length'],
  ['jnt', 'Joint rigidity'], ['gir', 'Girth'], ['ten', 'Tendon elasticity'], ['mas', 'Mass'],
];

/** @param {Specimen} specimen */
export function archetypeName({ archetype }) {
  return archetype.kind === 'ALL_ROUNDER' ? 'All-rounder' : words(archetype.kind);
}

/** @param {Specimen} specimen */
export function statsPanel({ card, archetype }) {
  return panel('Stats',
    h('div', { class: 'card' }, radar(card), meters(STATS.map(([key, label]) => [label, card[key]]))),
    h('dl', { class: 'terrains' },
      h('div', {}, h('dt', { class: 'up' }, 'Shines on'), h('dd', {}, archetype.shinesOn.join(', '))),
      h('div', {}, h('dt', { class: 'down' }, 'Struggles on'), h('dd', {}, archetype.strugglesOn.join(', ')))));
}

/** @param {Specimen} specimen */
export function genomePanel({ genome }) {
  return panel('Genome',
    figures([['Legs', genome.legs], ['Foot', words(genome.foot)]]),
    meters(GENES.map(([key, label]) => [label, genome[key] * 100])),
    hint('The stats follow from the genes, and most genes trade one stat for another.'));
}

/** @param {[label: string, value: number][]} rows Values run from 0 to 100. */
function meters(rows) {
  return h('dl', { class: 'meters' }, rows.map(([label, value]) =>
    h('div', {}, h('dt', {}, label), h('dd', {}, h('span', { class: 'meter', '--share': value / 100 }), Math.round(value)))));
}

/** @param {Specimen['card']} card */
function radar(card) {
  /** @type {(axis: number, radius: number) => {x: number, y: number}} */
  const point = (axis, radius) => {
    const angle = (2 * Math.PI * axis) / STATS.length;
    return { x: radius * Math.sin(angle), y: -radius * Math.cos(angle) };
  };
  /** @param {(key: keyof Specimen['card']) => number} radius */
  const outline = (radius) => STATS.map(([key], axis) => Object.values(point(axis, radius(key))).join()).join(' ');

  // Screen readers skip the drawing, since the meters beside it give the same numbers.
  return svg('svg', { class: 'radar', viewBox: '-138 -130 276 260', 'aria-hidden': 'true' },
    [25, 50, 75, 100].map((radius) => svg('polygon', { points: outline(() => radius) })),
    STATS.map((_, axis) => svg('line', { x2: point(axis, 100).x, y2: point(axis, 100).y })),
    svg('polygon', { class: 'shape', points: outline((key) => card[key]) }),
    STATS.map(([key], axis) => svg('text', point(axis, 119), key.toUpperCase())));
}

// The controls that narrow a board, and the search on it. A board takes one filter, so each replaces the others.

import { countries } from '../ui/country.js';
import { h } from '../ui/dom.js';
import { jumpList } from '../ui/form.js';
import { searchBox } from '../ui/search.js';
import { NUMERALS, address } from './choice.js';

/** @import { MarqueNameFragment as Marque } from '#generated' */
/** @import { Choice } from './choice.js' */

/**
 * @param {Choice} choice
 * @param {Marque[]} marques
 */
export function filters(choice, marques) {
  const { board, member, filter } = choice;
  const hasClubs = board === 'pilots' || board === 'quiz';
  return h('div', { class: 'filters' },
    board === 'pilots' && tabs(choice, 'division', 'Division'),
    member === 'creature' && tabs(choice, 'class', 'Class'),
    board === 'quiz' && picker(choice, 'marque', 'Marque', [{ id: '', name: 'All marques' }, ...marques]),
    hasClubs && picker(choice, 'country', 'Country', [{ id: '', name: 'All countries' }, ...countries()]),
    filter.club && h('a', { class: 'button', href: address(choice) }, 'All clubs'),
    member !== 'creature' && searchBox({
      player: (id) => address(choice, { ...filter, around: id }),
      club: hasClubs ? (club) => address(choice, { club }) : undefined,
    }));
}

/**
 * @param {Choice} choice
 * @param {'division' | 'class'} name
 * @param {string} label
 */
function tabs(choice, name, label) {
  const whole = Object.keys(choice.filter).length === 0;
  return h('nav', { class: 'tabs', 'aria-label': name === 'class' ? 'Classes' : 'Divisions' },
    h('a', { id: `${name}-all`, href: address(choice), 'aria-current': whole && 'page' }, 'All'),
    NUMERALS.map((numeral) => h('a', {
      id: `${name}-${numeral}`,
      href: address(choice, { [name]: numeral }),
      'aria-label': `${label} ${numeral}`,
      'aria-current': choice.filter[name] === numeral && 'page',
    }, numeral)));
}

/**
 * @param {Choice} choice
 * @param {string} name
 * @param {string} label
 * @param {{id: string, name: string}[]} options
 */
function picker(choice, name, label, options) {
  return jumpList({ id: name, 'aria-label': label }, options, choice.filter[name], (value) => address(choice, value ? { [name]: value } : {}));
}

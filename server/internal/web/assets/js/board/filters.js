// The controls that narrow a board, and the search for a player on it.

import { findPlayer } from '../api/lookup.js';
import { countries } from '../ui/country.js';
import { h, userText } from '../ui/dom.js';
import { form, select, textInput } from '../ui/form.js';
import { NUMERALS, address } from './choice.js';

/** @import { MarqueNameFragment as Marque } from '#generated' */
/** @import { Choice } from './choice.js' */

/**
 * @param {Choice} choice
 * @param {Marque[]} marques
 */
export function filters(choice, marques) {
  const { board, member } = choice;
  return h('div', { class: 'filters' },
    board === 'pilots' && tabs(choice, 'division', 'Division'),
    member === 'creature' && tabs(choice, 'class', 'Class'),
    board === 'quiz' && picker(choice, 'marque', 'Marque', [{ id: '', name: 'All marques' }, ...marques]),
    (board === 'pilots' || board === 'quiz') && [picker(choice, 'country', 'Country', [{ id: '', name: 'All countries' }, ...countries()]), clubForm(choice)],
    member !== 'creature' && search(choice));
}

/**
 * A board takes one filter, so each replaces the others.
 * @param {Choice} choice
 * @param {string} name
 * @param {string} value
 */
function narrow(choice, name, value) {
  location.hash = address(choice, value ? { [name]: value } : {});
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
  return select({ id: name, 'aria-label': label, onchange: (event) => narrow(choice, name, event.target.value) }, options, choice.filter[name]);
}

/** @param {Choice} choice */
function clubForm(choice) {
  return form(async ({ club }) => narrow(choice, 'club', club),
    textInput({ id: 'club', name: 'club', value: choice.filter.club, placeholder: 'Club', 'aria-label': 'Club', enterkeyhint: 'go' }));
}

/** @param {Choice} choice */
function search(choice) {
  const element = form(async ({ pseudonym }) => {
    const player = await findPlayer(pseudonym);
    if (!player) return ['No public player is called ', userText(pseudonym), '. Type the whole pseudonym.'];
    location.hash = address(choice, { ...choice.filter, around: player.id });
    return null;
  },
  textInput({ id: 'search', type: 'search', name: 'pseudonym', required: true, placeholder: 'Find a pseudonym', 'aria-label': 'Find a pseudonym' }),
  h('button', { class: 'button' }, 'Find'));
  element.role = 'search';
  return element;
}

// The controls that narrow a board, and the search for a player on it.

import { findPlayer } from '../api/lookup.js';
import { countries } from '../ui/country.js';
import { h, userText } from '../ui/dom.js';
import { form, select, textInput } from '../ui/form.js';
import { boardLink } from '../ui/links.js';
import { DIVISIONS } from './choice.js';

/** @import { MarqueNameFragment as Marque } from '#generated' */
/** @import { Choice } from './choice.js' */

/**
 * @param {Choice} choice
 * @param {Marque[]} marques
 */
export function filters(choice, marques) {
  const { board } = choice;
  return h('div', { class: 'filters' },
    board === 'pilots' && divisionTabs(choice),
    board === 'quiz' && picker(choice, 'marque', 'Marque', [{ id: '', name: 'All marques' }, ...marques]),
    board !== 'month' && [picker(choice, 'country', 'Country', [{ id: '', name: 'All countries' }, ...countries()]), clubForm(choice)],
    search(choice));
}

/**
 * A board takes one filter, so each replaces the others.
 * @param {string} board
 * @param {string} name
 * @param {string} value
 */
function narrow(board, name, value) {
  location.hash = boardLink(board, value ? { [name]: value } : {});
}

/** @param {Choice} choice */
function divisionTabs({ board, filter }) {
  const whole = Object.keys(filter).length === 0;
  return h('nav', { class: 'tabs', 'aria-label': 'Divisions' },
    h('a', { id: 'division-all', href: boardLink(board), 'aria-current': whole && 'page' }, 'All'),
    DIVISIONS.map((division) => h('a', {
      id: `division-${division}`,
      href: boardLink(board, { division }),
      'aria-label': `Division ${division}`,
      'aria-current': filter.division === division && 'page',
    }, division)));
}

/**
 * @param {Choice} choice
 * @param {string} name
 * @param {string} label
 * @param {{id: string, name: string}[]} options
 */
function picker({ board, filter }, name, label, options) {
  return select({ id: name, 'aria-label': label, onchange: (event) => narrow(board, name, event.target.value) }, options, filter[name]);
}

/** @param {Choice} choice */
function clubForm({ board, filter }) {
  return form(async ({ club }) => narrow(board, 'club', club),
    textInput({ id: 'club', name: 'club', value: filter.club, placeholder: 'Club', 'aria-label': 'Club', enterkeyhint: 'go' }));
}

/** @param {Choice} choice */
function search({ board, filter }) {
  const element = form(async ({ pseudonym }) => {
    const player = await findPlayer(pseudonym);
    if (!player) return ['No public player is called ', userText(pseudonym), '. Type the whole pseudonym.'];
    location.hash = boardLink(board, { ...filter, around: player.id });
    return null;
  },
  textInput({ id: 'search', type: 'search', name: 'pseudonym', required: true, placeholder: 'Find a pseudonym', 'aria-label': 'Find a pseudonym' }),
  h('button', { class: 'button' }, 'Find'));
  element.role = 'search';
  return element;
}

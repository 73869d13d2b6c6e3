// The blocks that pages are made of.

import { h } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * The head of a page.
 * @param {{eyebrow: Child, title: Child, detail?: Child, aside?: Child}} parts
 */
export function hero({ eyebrow, title, detail, aside }) {
  return h('header', { class: 'hero' },
    h('div', {},
      h('p', { class: 'eyebrow' }, eyebrow),
      h('h1', {}, title),
      detail && h('div', { class: 'detail' }, detail)),
    aside);
}

/**
 * The board that a crew holds over the pit wall: a few slots of large characters.
 * @param {[label: string, value: Child][]} slots
 */
export function pitBoard(slots) {
  return h('dl', { class: 'pit-board' }, slots.map(labelled));
}

/**
 * A row of figures. Those without a value are left out.
 * @param {[label: string, value: Child][]} pairs
 */
export function figures(pairs) {
  return h('dl', { class: 'figures' }, pairs.filter(([, value]) => value !== null).map(labelled));
}

/** @param {[label: string, value: Child]} pair */
function labelled([label, value]) {
  return h('div', {}, h('dt', {}, label), h('dd', {}, value));
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function panel(title, ...children) {
  return h('section', { class: 'panel', 'aria-label': title }, h('h2', {}, title), ...children);
}

/** @param {...Child} children */
export function hint(...children) {
  return h('p', { class: 'hint' }, ...children);
}

/**
 * Says why there is nothing to show.
 * @param {string} title
 * @param {Child} explanation
 * @param {Child} [action]
 */
export function notice(title, explanation, action) {
  return h('div', { class: 'notice' }, h('h2', {}, title), h('p', {}, explanation), action);
}

/**
 * A whole page that is only a notice.
 * @param {string} title
 * @param {Child} explanation
 * @param {Child} [action]
 */
export function noticePage(title, explanation, action = h('a', { class: 'button', href: '#/' }, 'Back to the start')) {
  return { title, content: h('div', { class: 'notice' }, h('h1', {}, title), h('p', {}, explanation), action) };
}

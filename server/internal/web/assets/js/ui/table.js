// Tables of a connection's nodes, which grow a page at a time.

import { h } from './dom.js';
import { form } from './form.js';

/** @import { Connection } from '../api/types.js' */
/** @import { Child } from './dom.js' */

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(node: T) => Child} cell
 * @property {'main' | 'number' | 'extra'} [kind] The main column takes the spare width, and a phone drops an extra one.
 */

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} nodes
 */
export function table(columns, nodes) {
  return h('div', { class: 'scroller' }, h('table', {},
    h('thead', {}, h('tr', {}, columns.map(({ title, kind }) => h('th', { scope: 'col', class: kind }, title)))),
    h('tbody', {}, rows(columns, nodes))));
}

/**
 * A table with a button that adds the next page.
 * @template T
 * @param {Column<T>[]} columns
 * @param {Connection<T>} first
 * @param {(after: string | null) => Promise<Connection<T> | undefined>} fetchPage Gives undefined if the list's player has since been hidden or deleted.
 */
export function pagedTable(columns, first, fetchPage) {
  const element = table(columns, first.nodes);
  let after = first.pageInfo.endCursor;
  const more = form(async () => {
    const page = await fetchPage(after);
    element.querySelector('tbody')?.append(...rows(columns, page?.nodes ?? []));
    if (page?.pageInfo.hasNextPage) after = page.pageInfo.endCursor;
    else more.remove();
  }, h('button', { class: 'button' }, 'Show more'));
  return h('div', { class: 'stack' }, element, first.pageInfo.hasNextPage && more);
}

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} nodes
 */
function rows(columns, nodes) {
  return nodes.map((node) => h('tr', {}, columns.map(({ title, cell, kind }) => h('td', { class: kind, 'data-title': title }, cell(node)))));
}

// Paging through a board.

import { h } from '../ui/dom.js';
import { address } from './choice.js';

/** @import { PageEndsFragment } from '#generated' */
/** @import { Choice } from './choice.js' */

/** Not a divisor of 100, so that the top-100 line has rows on both sides. */
export const PAGE_SIZE = 30;

/**
 * The arguments of `entries` for the page that an address names.
 * @param {URLSearchParams} query
 */
export function paging(query) {
  const before = query.get('before');
  return before ? { last: PAGE_SIZE, before } : { first: PAGE_SIZE, after: query.get('after') };
}

/**
 * Whether an address names a page by a cursor.
 * @param {URLSearchParams} query
 */
export function hasCursor(query) {
  return query.has('after') || query.has('before');
}

/** The links to other pages of a board. An update changes them in place, so that they keep the focus. */
export class Pager {
  #top = h('a', { id: 'top-page', class: 'button', hidden: true }, 'Top');
  #previous = h('a', { id: 'previous-page', class: 'button', rel: 'prev', hidden: true }, 'Previous');
  #next = h('a', { id: 'next-page', class: 'button', rel: 'next', hidden: true }, 'Next');
  element = h('nav', { class: 'actions pager', 'aria-label': 'Pages' }, this.#top, this.#previous, this.#next);
  #choice;

  /** @param {Choice} choice */
  constructor(choice) {
    this.#choice = choice;
  }

  /** @param {PageEndsFragment} [page] Missing for the rows around a member. */
  show(page) {
    this.#point(this.#top, (!page || page.hasPreviousPage) && {});
    this.#point(this.#previous, page?.hasPreviousPage && page.startCursor && { before: page.startCursor });
    this.#point(this.#next, page?.hasNextPage && page.endCursor && { after: page.endCursor });
  }

  /**
   * @param {HTMLAnchorElement} link
   * @param {Record<string, string> | false | '' | null | undefined} position
   */
  #point(link, position) {
    link.hidden = !position;
    if (position) link.href = address(this.#choice, { ...this.#choice.filter, ...position });
  }
}

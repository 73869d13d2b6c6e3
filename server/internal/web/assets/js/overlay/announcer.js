// Shows promotions one after another.

import { gradeBadge, tierBadge } from '../ui/badge.js';
import { fill, h, userText } from '../ui/dom.js';

/** @import { Promotion } from './follow.js' */

const SHOWN_MS = 8_000;
const MAX_WAITING = 5;

export class Announcer {
  element = h('div', { class: 'announcer', role: 'status' });
  /** @type {Promotion[]} The first is on show. */
  #queue = [];

  /** @param {Promotion} promotion */
  announce(promotion) {
    // An earned C6 is reported twice, by the board and by the rating stream.
    const repeated = this.#queue.some((waiting) => JSON.stringify(waiting) === JSON.stringify(promotion));
    if (repeated || this.#queue.length > MAX_WAITING) return;
    if (this.#queue.push(promotion) === 1) this.#showFirst();
  }

  #showFirst() {
    if (this.#queue.length === 0) return fill(this.element);
    const { pseudonym, grade = null, tier = null, marque } = this.#queue[0];
    fill(this.element, h('div', { class: 'promotion' },
      h('p', {}, h('small', {}, 'Promoted', marque && [' in ', userText(marque.name)]), ' ', userText(pseudonym)),
      gradeBadge(grade) ?? tierBadge(tier)));
    setTimeout(() => {
      this.#queue.shift();
      this.#showFirst();
    }, SHOWN_MS);
  }
}

// Why a board has no rows to show.

import { h } from '../ui/dom.js';
import { notice } from '../ui/layout.js';
import { boardLink, playerLink } from '../ui/links.js';

/** @import { SummaryFragment } from '#generated' */
/** @import { Choice } from './choice.js' */

/**
 * @param {Choice} choice
 * @param {SummaryFragment} board
 * @param {string | null} around The player who was looked for.
 */
export function vacancy({ board: name, filter }, board, around) {
  const play = h('a', { class: 'button', href: '#/play' }, 'Play the quiz');
  if (!board.open) {
    return notice('This board is not open yet', 'A marque’s board opens once the marque has enough verified questions.', play);
  }
  if (around) {
    return notice('Not on this board', 'This player is not ranked here at the moment.',
      h('a', { class: 'button', href: playerLink(around) }, 'See their page'));
  }
  if (board.size > 0) {
    return notice('Nobody is this far down', 'The board has moved since this page was linked.',
      h('a', { class: 'button', href: boardLink(name, filter) }, 'Back to the top'));
  }
  return name === 'pilots'
    ? notice('Nobody is on this board yet', 'Pilots appear once they have raced enough this season for their rating to settle.')
    : notice('Nobody is on this board yet', 'Players appear once enough of their answers have counted.', play);
}

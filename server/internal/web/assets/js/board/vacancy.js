// Why a board has no rows to show.

import { h } from '../ui/dom.js';
import { notice } from '../ui/layout.js';
import { address, memberLink } from './choice.js';

/** @import { Choice } from './choice.js' */

/** @type {Record<string, string>} */
const WAYS_IN = {
  pilots: 'Pilots appear once they have raced enough this season for their rating to settle.',
  tournaments: 'Pilots appear with their first race in the tournament.',
  creatures: 'Creatures appear with their first win in a rated race of this season.',
  tracks: 'Creatures appear with their first timed finish on this track.',
};

/**
 * @param {Choice} choice
 * @param {{open?: boolean, size: number}} board
 * @param {string | null} around The id that was looked for.
 */
export function vacancy(choice, board, around) {
  const play = h('a', { class: 'button', href: '#/play' }, 'Play the quiz');
  if (board.open === false) {
    return notice('This board is not open yet', 'A marque’s board opens once the marque has enough verified questions.', play);
  }
  if (around) {
    return notice('Not on this board', `This ${choice.member === 'creature' ? 'creature' : 'player'} is not ranked here at the moment.`,
      h('a', { class: 'button', href: memberLink(choice, around) }, 'See their page'));
  }
  if (board.size > 0) {
    return notice('Nobody is this far down', 'The board has moved since this page was linked.',
      h('a', { class: 'button', href: address(choice, choice.filter) }, 'Back to the top'));
  }
  const wayIn = WAYS_IN[choice.board];
  return notice('Nobody is on this board yet', wayIn ?? 'Players appear once enough of their answers have counted.', !wayIn && play);
}

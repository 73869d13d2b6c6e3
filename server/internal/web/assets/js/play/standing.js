// A player's own standing in the quiz, overall and in each marque, provisional or not.

import { rankLink } from '../player/ratings.js';
import { tierBadge } from '../ui/badge.js';
import { h, userText } from '../ui/dom.js';
import { counted, rating } from '../ui/format.js';
import { hint, panel } from '../ui/layout.js';
import { boardLink, playerLink } from '../ui/links.js';
import { pagedTable } from '../ui/table.js';

/** @import { OwnMarqueFragment } from '#generated' */
/** @import { Account, Session } from '../account/session.js' */

const MARQUES = /* GraphQL */ `
  query OwnMarques($after: String) {
    me { quiz { marques(first: 25, after: $after) { nodes { ...OwnMarque } pageInfo { hasNextPage endCursor } } } }
  }
  fragment OwnMarque on MarqueRating { marque { id name } rating answerCount tier rank }`;

/**
 * @param {Session} session
 * @param {Account} account
 * @param {{answerCount: number, rank: number | null}} quiz
 * @param {number} answersToRank
 */
export async function standingPanel(session, account, { answerCount, rank }, answersToRank) {
  const { id, guest, hidden, excluded } = account;
  const marquesAfter = async (/** @type {string | null} */ after) => (await session.request(MARQUES, { after })).me?.quiz.marques;
  const marques = await marquesAfter(null);

  /** @type {import('../ui/table.js').Column<OwnMarqueFragment>[]} */
  const columns = [
    { title: 'Marque', kind: 'main', cell: ({ marque }) => userText(marque.name) },
    { title: 'Tier', cell: (own) => tierBadge(own.tier) ?? `${own.answerCount} of ${answersToRank}` },
    { title: 'Pos', cell: (own) => rankLink('quiz', id, own.rank, { marque: own.marque.id }) },
    { title: 'Rating', kind: 'number', cell: (own) => rating(own.rating) },
  ];
  return panel('Your standing',
    h('p', {}, rank === null ? whyNoPlace(account, answersToRank - answerCount) : `You are P${rank} on the quiz’s board.`),
    h('div', { class: 'actions' },
      rank !== null && h('a', { class: 'button', href: boardLink('quiz', { around: id }) }, 'Your row'),
      !guest && !hidden && !excluded && h('a', { class: 'button', href: playerLink(id) }, 'Your page')),
    marques && marques.nodes.length > 0 && [
      pagedTable(columns, marques, marquesAfter),
      hint(`A marque’s rating is provisional, and private, until ${answersToRank} of its answers have counted.`),
    ]);
}

/**
 * @param {Account} account
 * @param {number} answersLeft
 */
function whyNoPlace({ guest, hidden, excluded }, answersLeft) {
  const reasons = [
    answersLeft > 0 && `Your rating is provisional: ${counted(answersLeft, 'more answer')} must count before it has a tier and a place.`,
    guest && 'Guests are on no board.',
    hidden && 'You are hidden, so you are on no board.',
    excluded && 'Staff have excluded you from the boards.',
  ];
  return reasons.filter(Boolean).join(' ') || 'You have no place just now. A player who has been away for long is back on the board once they play again.';
}

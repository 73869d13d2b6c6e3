// A player's public page.

import { onEndOf } from '../api/league.js';
import { request } from '../api/request.js';
import { subscribe } from '../api/socket.js';
import { refresh } from '../router.js';
import { shortTier } from '../ui/badge.js';
import { countryName } from '../ui/country.js';
import { fill, h, userText } from '../ui/dom.js';
import { rating } from '../ui/format.js';
import { hero, notice, noticePage, pitBoard } from '../ui/layout.js';
import { boardLink } from '../ui/links.js';
import { holdings } from './holdings.js';
import { RATINGS, licensePanel, quizPanel } from './ratings.js';

/** @import { Ratings } from './ratings.js' */

/** How long after a result the page reads the ratings again. The ranks have moved by then, and a burst of results costs one request. */
const UPDATE_DELAY_MS = 1_000;

const CHANGES = /* GraphQL */ `subscription PlayerChanges($id: ID!) { ratingChanged(player: $id) { sequence } }`;

/** @type {import('../router.js').Page} */
export async function playerPage({ id, signal }) {
  onEndOf('season', refresh, signal);
  onEndOf('day', refresh, signal);
  const [{ player }, lists] = await Promise.all([request(RATINGS, { id }), holdings(id)]);
  if (!player) return noticePage('No such player', 'This player does not exist, or has chosen not to be public.');

  const head = h('div');
  const panels = h('div', { class: 'stack' });
  /** @param {Ratings} ratings */
  function show(ratings) {
    fill(head, playerHero(ratings));
    fill(panels, licensePanel(ratings), quizPanel(ratings), !ratings.pilot && !ratings.quiz && !ratings.racedOnlyBots &&
      notice('No rating yet', 'A license appears with the first race against another player, and a quiz rating once enough answers have counted.'));
  }
  show(player);

  let pending = 0;
  async function update() {
    pending = 0;
    // After a failure the page stays as it is, until the next result.
    const reply = await request(RATINGS, { id }).catch(() => null);
    if (reply?.player) show(reply.player);
  }
  subscribe({
    query: CHANGES,
    variables: { id },
    next: () => (pending ||= setTimeout(update, UPDATE_DELAY_MS)),
    ended: (error) => error || refresh(),
  }, signal);

  const side = lists.some(Boolean) && h('div', { class: 'stack' }, lists);
  return { title: player.pseudonym, content: [head, side ? h('div', { class: 'with-side wide' }, panels, side) : panels] };
}

/** @param {Ratings} player */
function playerHero({ pseudonym, country, club, pilot, quiz }) {
  const board = pilot ? 'pilots' : 'quiz';
  const standing = pilot ?? quiz;
  return hero({
    eyebrow: pilot ? 'Pilot' : 'Player',
    title: userText(pseudonym),
    detail: [
      country && h('a', { href: boardLink(board, { country }) }, countryName(country)),
      club && h('a', { href: boardLink(board, { club }) }, userText(club)),
    ],
    aside: standing && pitBoard([
      pilot ? ['Grade', pilot.grade ?? '–'] : ['Tier', quiz && shortTier(quiz.tier)],
      ['Pos', standing.rank === null ? '–' : `P${standing.rank}`],
      ['Rating', rating(standing.rating)],
    ]),
  });
}

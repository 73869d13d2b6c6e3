// The league's latest highlights, for the app and the overlay's ticker.

import { request } from '../api/request.js';
import { GRACE_MS } from '../api/watch.js';
import { fill, h, userText } from '../ui/dom.js';
import { raceTime, words } from '../ui/format.js';
import { playerLink, raceLink, tournamentLink } from '../ui/links.js';

/** @import { HighlightLineFragment as Highlight } from '#generated' */
/** @import { Child } from '../ui/dom.js' */

const POLL_MS = 1_000;

const LATEST = /* GraphQL */ `
  query LatestHighlights($first: Int!) { highlights(first: $first) { nodes { ...HighlightLine } } }
  fragment HighlightLine on Highlight {
    cursor kind grade tier track timeMs
    player { id pseudonym } creature { name } race { id } season { number } tournament { id name }
  }`;

/**
 * A list that stays current until `signal` aborts.
 *
 * It is read again and again, and not subscribed to: a subscription only adds,
 * and a line must also go when its player hides or its race is voided.
 * @param {{count: number, linked: boolean}} options
 * @param {AbortSignal} signal
 */
export function highlights({ count, linked }, signal) {
  const list = h('ol', { class: 'highlights', 'aria-label': 'Highlights' });
  /** @type {Map<string, HTMLElement>} A line that has not changed keeps its element, which can then keep the focus. */
  let lines = new Map();
  let expiry = 0;

  function clear() {
    lines = new Map();
    fill(list);
  }

  async function read() {
    const reply = await request(LATEST, { first: count }).catch(() => null);
    if (signal.aborted) return;
    setTimeout(read, POLL_MS);
    if (!reply) return;
    clearTimeout(expiry);
    expiry = setTimeout(clear, POLL_MS + GRACE_MS);
    const keys = reply.highlights.nodes.map((node) => JSON.stringify(node));
    if (keys.join() === [...lines.keys()].join()) return;
    lines = new Map(reply.highlights.nodes.map((node, i) => [keys[i], lines.get(keys[i]) ?? line(node, linked)]));
    const focused = document.activeElement;
    fill(list, [...lines.values()]);
    if (focused instanceof HTMLElement && list.contains(focused)) focused.focus({ preventScroll: true });
  }

  read();
  return list;
}

/**
 * @param {Highlight} highlight
 * @param {boolean} linked
 */
function line(highlight, linked) {
  const { label, text, href } = tell(highlight);
  return h('li', {}, h('small', {}, label), ' ', linked && href ? h('a', { href }, text) : h('span', {}, text));
}

/**
 * @param {Highlight} highlight
 * @returns {{label: string, text: Child, href: string | null}}
 */
function tell({ kind, player, creature, race, grade, tier, track, timeMs, season, tournament }) {
  const pilot = userText(player?.pseudonym ?? '');
  switch (kind) {
    case 'PROMOTION':
      return { label: 'Promoted', text: [pilot, ` to ${grade ?? words(tier ?? '')}`], href: player && playerLink(player.id) };
    case 'TRACK_RECORD':
      return {
        label: 'Track record',
        text: [userText(track ?? ''), ` in ${raceTime(timeMs ?? 0)}, by `, pilot, ' on ', userText(creature?.name ?? '')],
        href: race && raceLink(race.id),
      };
    case 'SEASON_ENDED':
      return { label: 'Ended', text: `Season ${season?.number}`, href: season && `#/seasons/${season.number}` };
    case 'TOURNAMENT_ENDED':
      return { label: 'Ended', text: userText(tournament?.name ?? ''), href: tournament && tournamentLink(tournament.id) };
  }
}

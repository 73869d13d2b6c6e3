// Finds a player or a club from part of the name.

import { findPlayer, suggest } from '../api/lookup.js';
import { fill, h, userText } from './dom.js';
import { form, textInput } from './form.js';

const TYPING_PAUSE_MS = 200;
const MAX_LENGTH = 64;

/**
 * A search box whose suggestions are links.
 * @param {{player: (id: string) => string, club?: (name: string) => string}} links Without `club`, only players are found.
 */
export function searchBox(links) {
  const label = links.club ? 'Find a player or club' : 'Find a player';
  const list = h('nav', { class: 'suggestions', 'aria-label': 'Suggestions' });
  list.onmousedown = (event) => event.preventDefault(); // Safari gives a link no focus, and the list would close under the click.
  let timer = 0;
  const input = textInput({
    id: 'search', type: 'search', name: 'text', required: true, maxlength: MAX_LENGTH, placeholder: label, 'aria-label': label,
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(() => offer(input.value.trim()).catch(() => fill(list)), TYPING_PAUSE_MS);
    },
  });

  /** @param {string} text */
  async function offer(text) {
    const { players, clubs } = text ? await suggest(text) : { players: [], clubs: [] };
    const offers = [
      ...players.map(({ id, pseudonym }) => h('a', { href: links.player(id) }, userText(pseudonym))),
      ...clubs.flatMap((club) => (links.club ? h('a', { href: links.club(club) }, userText(club), ' ', h('small', {}, 'Club')) : [])),
    ];
    if (text === input.value.trim()) fill(list, offers);
    return offers;
  }

  const element = form(async ({ text }) => {
    clearTimeout(timer);
    const player = await findPlayer(text);
    if (player) return location.assign(links.player(player.id));
    const offers = await offer(text);
    if (offers.length === 0) return [`No public player${links.club ? ' or club' : ''} matches `, userText(text), '.'];
    return offers.length === 1 ? location.assign(offers[0].href) : offers[0].focus();
  }, input, h('button', { class: 'button' }, 'Find'), list);

  element.role = 'search';
  element.addEventListener('keydown', (event) => {
    const stops = [input, ...list.querySelectorAll('a')];
    const at = stops.findIndex((stop) => stop === event.target);
    const next = { ArrowDown: stops[at + 1], ArrowUp: stops[at - 1], Escape: input }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
    if (event.key === 'Escape') fill(list);
  });
  return element;
}

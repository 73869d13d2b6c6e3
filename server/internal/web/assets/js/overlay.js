// The overlay at `/overlay`: one board, for a streaming program's browser source.

import { boardInput, boardTitle } from './board/choice.js';
import { ROW, watchBoard } from './board/feed.js';
import { Tower } from './board/tower.js';
import { Announcer } from './overlay/announcer.js';
import { follow, lastMovedByRace } from './overlay/follow.js';
import { readSettings } from './overlay/settings.js';
import { fill, h, userText } from './ui/dom.js';
import { sentence } from './ui/form.js';

/** @import { RowFragment as Entry } from '#generated' */
/** @import { Settings } from './overlay/settings.js' */

const MAX_RADIUS = 50;

const TOP = /* GraphQL */ `
  subscription OverlayTop($board: BoardInput!, $rows: Int!) {
    board(board: $board) { open size entries(first: $rows) { nodes { ...Row } } }
  } ${ROW}`;

const FOLLOWING = /* GraphQL */ `
  subscription OverlayFollowing($board: BoardInput!, $rows: Int!, $player: ID!, $radius: Int!) {
    board(board: $board) {
      open size
      entries(first: $rows) { nodes { ...Row } }
      around(player: $player, radius: $radius) { ...Row }
    }
  } ${ROW}`;

const STATE_LABELS = { connecting: 'Connecting', live: 'Live', reconnecting: 'Reconnecting', unavailable: 'Paused' };

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
const lamp = h('span', { class: 'lamp' });
const rows = h('div');
const remark = h('p', { class: 'remark' });
const announcer = new Announcer();

try {
  start(readSettings(new URLSearchParams(location.search)));
} catch (error) {
  refuse(error);
}

/** @param {unknown} error */
function refuse(error) {
  fill(main, h('p', { class: 'remark', role: 'alert' }, 'Check the overlay’s address. ', sentence(error)));
}

/** @param {Settings} settings */
function start(settings) {
  document.documentElement.dataset.theme = settings.theme;
  main.dataset.board = settings.choice.board;
  const title = settings.title ?? boardTitle(settings.choice, []);
  fill(main, title && h('header', {}, h('h1', {}, userText(title)), lamp), rows, remark, announcer.element);

  let watching = watch(settings, null);
  if (!settings.follow) return;
  /** @type {string | null} */
  let followed = null;
  follow(settings.follow, (playerId) => {
    if (playerId === followed) return;
    followed = playerId;
    watching.abort();
    watching = watch(settings, playerId);
  }, (promotion) => announcer.announce(promotion));
}

/**
 * @param {Settings} settings
 * @param {string | null} player
 */
function watch(settings, player) {
  const watching = new AbortController();
  const tower = new Tower({ format: settings.choice.format, followed: player });
  const radius = settings.view === 'around' ? Math.min(MAX_RADIUS, settings.rows - 1) : 0;
  /** @type {Entry | undefined} */
  let previous;

  watchBoard({
    query: player ? FOLLOWING : TOP,
    variables: { board: boardInput(settings.choice), rows: settings.rows, ...(player && { player, radius }) },
    onData({ board }) {
      const around = 'around' in board ? board.around : [];
      if (!tower.element.isConnected) fill(rows, tower.element);
      tower.show(visibleRows(board.entries.nodes, around, settings, player));
      fill(remark, board.size === 0 && (board.open ? 'Nobody is on this board yet.' : 'This board is not open yet.'));

      // A C6 seat comes from the rank, so no rating change tells of it.
      const entry = around.find(({ playerId }) => playerId === player);
      if (previous && previous.grade !== 'C6' && entry?.grade === 'C6') {
        lastMovedByRace(entry.playerId).then((won) => won && announcer.announce({ pseudonym: entry.pseudonym, grade: 'C6' }));
      }
      previous = entry;
    },
    onState(state) {
      lamp.dataset.state = main.dataset.state = state;
      fill(lamp, STATE_LABELS[state]);
    },
    onRefused: refuse,
  }, watching.signal);
  return watching;
}

/**
 * The followed player is always among the rows: in their middle, or in place of the last of the top.
 * @param {Entry[]} top
 * @param {Entry[]} around
 * @param {Settings} settings
 * @param {string | null} player
 */
function visibleRows(top, around, { view, rows: count }, player) {
  const index = around.findIndex(({ playerId }) => playerId === player);
  if (index < 0) return top;
  if (view === 'around') {
    const first = Math.max(0, Math.min(index - Math.floor(count / 2), around.length - count));
    return around.slice(first, first + count);
  }
  return top.some(({ playerId }) => playerId === player) ? top : [...top.slice(0, count - 1), around[index]];
}

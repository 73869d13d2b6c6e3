// Follows the top of a board of players, of which the server sends only what differs.

import { watch } from '../api/watch.js';
import { boardInput } from './choice.js';
import { PLAYER_ROW } from './feed.js';

/** @import { PlayerRowFragment } from '#generated' */
/** @import { Watcher } from '../api/watch.js' */
/** @import { Choice } from './choice.js' */

/** @typedef {{open: boolean, size: number, rows: PlayerRowFragment[]}} Top */

const CHANGES = /* GraphQL */ `
  subscription TopChanges($board: BoardInput!, $first: Int!) {
    boardChanges(board: $board, first: $first) { reset open size gone rows { ...PlayerRow } }
  } ${PLAYER_ROW}`;

/**
 * As `watch`, and `onData` is given all the rows each time.
 * @param {Choice} choice
 * @param {number} first How many rows.
 * @param {Pick<Watcher<string>, 'onState' | 'onStale' | 'onRefused'> & {onData: (top: Top) => void}} watcher
 * @param {AbortSignal} signal
 */
export function watchTop(choice, first, watcher, signal) {
  /** @type {Map<string, PlayerRowFragment>} */
  const known = new Map();
  watch({
    ...watcher,
    query: CHANGES,
    variables: { board: boardInput(choice), first },
    onData({ boardChanges: { reset, open, size, gone, rows } }) {
      if (reset) known.clear();
      for (const id of gone) known.delete(id);
      for (const row of rows) known.set(row.id, row);
      watcher.onData({ open, size, rows: ranked([...known.values()]) });
    },
  }, 'boardsAvailable', signal);
}

/** @param {PlayerRowFragment[]} rows */
function ranked(rows) {
  rows.sort((a, b) => b.score - a.score || (a.id < b.id ? 1 : -1));
  return rows.map((row) => ({ ...row, rank: 1 + rows.findIndex(({ score }) => score === row.score) }));
}

// A live board, and whether what it last said can still be trusted.

import { hasCode, request } from '../api/request.js';
import { subscribe } from '../api/socket.js';

/** @import { Board } from '../api/types.js' */

/** @typedef {'connecting' | 'live' | 'reconnecting' | 'unavailable'} FeedState */

export const ROW = /* GraphQL */ `
  fragment Row on BoardEntry { rank score playerId pseudonym country club grade tier }`;

const PROBE = /* GraphQL */ `query Probe($board: BoardInput!) { board(board: $board) { size } }`;

const FIRST_PROBE_MS = 1_000;
const QUIET_MS = 5_000;

/**
 * @typedef {object} Feed
 * @property {string} query A subscription to `board`.
 * @property {{board: object} & Record<string, unknown>} variables
 * @property {(board: Board) => void} onBoard
 * @property {(state: FeedState) => void} onState
 * @property {(error: unknown) => void} onRefused The server will not serve this board.
 */

/**
 * Follows a board until `signal` aborts.
 *
 * A subscription is as silent when the rankings are away as when nobody races.
 * A query tells the two apart, so one is sent whenever the board has been quiet.
 * @param {Feed} feed
 * @param {AbortSignal} signal
 */
export function watchBoard({ query, variables, onBoard, onState, onRefused }, signal) {
  /** @type {FeedState} What the socket alone would say. */
  let connection = 'connecting';
  let away = false;
  let timer = setTimeout(probe, FIRST_PROBE_MS);
  const report = () => onState(away ? 'unavailable' : connection);

  async function probe() {
    const asked = timer;
    const error = await request(PROBE, { board: variables.board }).catch((failure) => failure);
    if (timer !== asked) return;
    away = hasCode(error, 'UNAVAILABLE');
    report();
    timer = setTimeout(probe, QUIET_MS);
  }

  function stopProbing() {
    clearTimeout(timer);
    timer = 0;
  }

  signal.addEventListener('abort', stopProbing);
  if (signal.aborted) stopProbing();
  report();
  subscribe({
    query,
    variables,
    next({ board }) {
      clearTimeout(timer);
      timer = setTimeout(probe, QUIET_MS);
      connection = 'live';
      away = false;
      report();
      onBoard(board);
    },
    interrupted() {
      connection = 'reconnecting';
      report();
    },
    ended(error) {
      stopProbing();
      onRefused(error ?? new Error('the server ended this board'));
    },
  }, signal);
}

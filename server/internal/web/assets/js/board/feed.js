// Follows a live board, and reports whether its rows are still current.

import { hasCode, request } from '../api/request.js';
import { subscribe } from '../api/socket.js';

/** @import { BoardInput } from '#generated' */
/** @import { Data, Variables } from '../api/types.js' */

/** @typedef {'connecting' | 'live' | 'reconnecting' | 'unavailable'} FeedState */

export const ROW = /* GraphQL */ `
  fragment Row on BoardEntry { rank score playerId pseudonym country club grade tier }`;

const PROBE = /* GraphQL */ `query Probe($board: BoardInput!) { board(board: $board) { size } }`;

const FIRST_PROBE_MS = 1_000;
const QUIET_MS = 5_000;

/**
 * @template {string} Text
 * @typedef {object} Feed
 * @property {Text} query A subscription to `board`.
 * @property {Variables<Text> & {board: BoardInput}} variables
 * @property {(data: Data<Text>) => void} onData
 * @property {(state: FeedState) => void} onState
 * @property {(error: unknown) => void} onRefused The server will not serve this board.
 */

/**
 * Follows a board until `signal` aborts.
 *
 * A subscription sends nothing while the rankings are unavailable, just as when nobody races.
 * A query does fail then, so one is sent whenever the board has been quiet for a while.
 * @template {string} Text
 * @param {Feed<Text>} feed
 * @param {AbortSignal} signal
 */
export function watchBoard({ query, variables, onData, onState, onRefused }, signal) {
  /** @type {FeedState} The state of the socket, whatever that of the rankings. */
  let connection = 'connecting';
  let unavailable = false;
  let timer = setTimeout(probe, FIRST_PROBE_MS);
  const report = () => onState(unavailable ? 'unavailable' : connection);

  async function probe() {
    const asked = timer;
    const error = await request(PROBE, { board: variables.board }).catch((failure) => failure);
    if (timer !== asked) return;
    unavailable = hasCode(error, 'UNAVAILABLE');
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
    next(data) {
      clearTimeout(timer);
      timer = setTimeout(probe, QUIET_MS);
      connection = 'live';
      unavailable = false;
      report();
      onData(data);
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

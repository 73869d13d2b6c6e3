// Follows a subscription whose messages are complete, and reports whether the last one is still current.

import { hasCode } from './request.js';
import { subscribe } from './socket.js';

/** @import { Data, Variables } from './types.js' */

/** @typedef {'connecting' | 'live' | 'reconnecting' | 'unavailable'} State */

const FIRST_PROBE_MS = 1_000;
const QUIET_MS = 5_000;

/**
 * @template {string} Text
 * @typedef {object} Watcher
 * @property {Text} query
 * @property {Variables<Text>} variables
 * @property {(data: Data<Text>) => void} onData
 * @property {(state: State) => void} onState
 * @property {(error: unknown) => void} onRefused The server will not serve this.
 */

/**
 * Watches until `signal` aborts.
 *
 * A subscription sends nothing while its store is unavailable, just as when nobody races.
 * A query does fail then, so one is sent whenever the subscription has been quiet for a while.
 * @template {string} Text
 * @param {Watcher<Text>} watcher
 * @param {() => Promise<unknown>} ask Sends a small query about the same thing.
 * @param {AbortSignal} signal
 */
export function watch({ query, variables, onData, onState, onRefused }, ask, signal) {
  /** @type {State} The state of the socket, whatever that of the store. */
  let connection = 'connecting';
  let unavailable = false;
  let timer = setTimeout(probe, FIRST_PROBE_MS);
  const report = () => onState(unavailable ? 'unavailable' : connection);

  async function probe() {
    const asked = timer;
    const error = await ask().catch((failure) => failure);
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
      onRefused(error ?? new Error('the server stopped sending it'));
    },
  }, signal);
}

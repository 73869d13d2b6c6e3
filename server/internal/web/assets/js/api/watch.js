// Follows a subscription whose first message is complete, and reports whether what it has sent is still current.

import { watchLeague } from './league.js';
import { subscribe } from './socket.js';

/** @import { Data, Variables } from './types.js' */

/** @typedef {'connecting' | 'live' | 'reconnecting' | 'unavailable'} State */

/** How long data may stay on show once it has stopped being current. A change of node takes less. */
export const GRACE_MS = 2_000;

/**
 * @template {string} Text
 * @typedef {object} Watcher
 * @property {Text} query
 * @property {Variables<Text>} variables
 * @property {(data: Data<Text>) => void} onData
 * @property {(state: State) => void} onState
 * @property {() => void} onStale The last data must go, since a player in it may have hidden.
 * @property {(error: unknown) => void} onRefused The server will not serve this.
 */

/**
 * Watches until `signal` aborts. A subscription is silent while its store is away,
 * just as when nobody races, so the league's status tells the two apart.
 * @template {string} Text
 * @param {Watcher<Text>} watcher
 * @param {'boardsAvailable' | 'creatureBoardsAvailable' | 'databaseAvailable'} store
 * @param {AbortSignal} signal
 */
export function watch({ query, variables, onData, onState, onStale, onRefused }, store, signal) {
  if (signal.aborted) return;
  const watching = new AbortController();
  let stream = new AbortController();
  let available = true;
  let expiry = 0;

  /** @param {State} state */
  function become(state) {
    if (state === 'live') {
      clearTimeout(expiry);
      expiry = 0;
    } else {
      expiry ||= setTimeout(onStale, GRACE_MS);
    }
    onState(state);
  }

  function stop() {
    watching.abort();
    stream.abort();
    clearTimeout(expiry);
  }

  // Only a new subscription is sure to be sent data that has not changed.
  function open() {
    stream.abort();
    stream = new AbortController();
    subscribe({
      query,
      variables,
      next(data) {
        if (!available) return;
        become('live');
        onData(data);
      },
      interrupted: () => become('reconnecting'),
      ended(error) {
        stop();
        onRefused(error ?? new Error('the server stopped sending it'));
      },
    }, stream.signal);
  }

  signal.addEventListener('abort', stop);
  become('connecting');
  open();
  watchLeague((status) => {
    if (!status[store]) become('unavailable');
    else if (!available) open();
    available = status[store];
  }, watching.signal);
}

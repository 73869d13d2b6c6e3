// The league as a whole: its terms, and its status, which one subscription follows for the whole tab.

import { request } from './request.js';
import { subscribe } from './socket.js';

/** @import { Data } from './types.js' */

const TERMS = /* GraphQL */ `query LeagueTerms { league { signUpOpen answersToRank providers { issuer name } } }`;

const STATUS = /* GraphQL */ `
  subscription LeagueStatus { league { today seasonNumber boardsAvailable databaseAvailable raceCount racesToRank } }`;

/** @typedef {Data<typeof TERMS>['league']} Terms */
/** @typedef {Data<typeof STATUS>['league']} Status */
/** @typedef {keyof typeof PERIODS} Period */

const PERIODS = {
  day: (/** @type {Status} */ { today }) => today,
  month: (/** @type {Status} */ { today }) => today.slice(0, 'YYYY-MM'.length),
  season: (/** @type {Status} */ { seasonNumber }) => seasonNumber,
};

const RETRY_MS = 5_000;

const news = new EventTarget();
/** @type {Status | undefined} */
let latest;
let following = false;

export async function leagueTerms() {
  return (await request(TERMS)).league;
}

/**
 * Reports the status as soon as it is known, after each change and after each reconnection.
 * @param {(status: Status) => void} listener
 * @param {AbortSignal} signal
 */
export function watchLeague(listener, signal) {
  const tell = () => latest && !signal.aborted && listener(latest);
  news.addEventListener('status', tell, { signal });
  if (!following) follow();
  tell();
}

/**
 * Reports the end of each day, month or season, by the league's clock.
 * @param {Period} period
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function onEndOf(period, listener, signal) {
  /** @type {unknown} */
  let current;
  watchLeague((status) => {
    const previous = current;
    current = PERIODS[period](status);
    if (previous !== undefined && previous !== current) listener();
  }, signal);
}

function follow() {
  following = true;
  subscribe({
    query: STATUS,
    variables: {},
    next({ league }) {
      latest = league;
      news.dispatchEvent(new Event('status'));
    },
    ended: () => setTimeout(follow, RETRY_MS),
  });
}

// The signed-in player, whose token this browser keeps for all its tabs.

import { hasCode, request } from '../api/request.js';
import { refresh } from '../router.js';
import { closeDialogs } from '../ui/dialog.js';

/** @import { Data, Variables } from '../api/types.js' */

/** @typedef {NonNullable<Data<typeof ME>['me']>} Account */

const STORAGE_KEY = 'pitboard.token';

const ME = /* GraphQL */ `
  query Me { me { id externalId pseudonym country club guest hidden excluded excludedUntil profileLocked linkedIssuers } }`;
const GUEST = /* GraphQL */ `mutation JoinAsGuest { signInAsGuest { token } }`;

/**
 * The sign-in that one page was drawn for. The page is drawn again when another
 * tab changes it, and until then can do nothing in the name of either player.
 */
export class Session {
  #token = localStorage.getItem(STORAGE_KEY);

  /** @param {AbortSignal} signal The page's. */
  constructor(signal) {
    addEventListener('storage', () => this.#current() || redraw(), { signal });
  }

  /** @returns {Promise<Account | null>} */
  async account() {
    if (!this.#token) return null;
    try {
      return (await request(ME, {}, this.#token)).me;
    } catch (error) {
      if (!hasCode(error, 'UNAUTHENTICATED')) throw error;
      this.keep(null);
      return null;
    }
  }

  /**
   * As `request`, with the player's token if there is one.
   * @template {string} Text
   * @param {Text} query
   * @param {Variables<Text>} [variables]
   * @returns {Promise<Data<Text>>}
   */
  async request(query, variables) {
    this.#check();
    try {
      return await request(query, variables, this.#token);
    } catch (error) {
      if (hasCode(error, 'UNAUTHENTICATED')) redraw();
      throw error;
    }
  }

  /** Signs a visitor in as a guest, unless they are signed in, and returns their token. */
  async ensureToken() {
    const token = this.#token ?? (await this.request(GUEST)).signInAsGuest.token;
    this.keep(token);
    return token;
  }

  /** @param {string | null} token Null signs the browser out. */
  keep(token) {
    this.#check();
    this.#token = token;
    if (token) localStorage.setItem(STORAGE_KEY, token);
    else localStorage.removeItem(STORAGE_KEY);
  }

  #current() {
    return localStorage.getItem(STORAGE_KEY) === this.#token;
  }

  #check() {
    if (this.#current()) return;
    redraw();
    throw new Error('another tab has changed who is signed in, so nothing was done');
  }
}

function redraw() {
  closeDialogs();
  refresh();
}

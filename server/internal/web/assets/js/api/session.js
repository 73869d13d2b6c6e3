// The signed-in player, whose token this browser keeps.

import { hasCode, request } from './request.js';

/** @import { Data, Variables } from './types.js' */

/** @typedef {NonNullable<Data<typeof ME>['me']>} Account */

const STORAGE_KEY = 'pitboard.token';

const ME = /* GraphQL */ `query Me { me { id pseudonym country club guest hidden } }`;

export function token() {
  return localStorage.getItem(STORAGE_KEY);
}

/** @param {string} value */
export function keepToken(value) {
  localStorage.setItem(STORAGE_KEY, value);
}

export function forgetToken() {
  localStorage.removeItem(STORAGE_KEY);
}

/**
 * As `request`, with the player's token. A token that the server no longer knows is forgotten.
 * @template {string} Text
 * @param {Text} query
 * @param {Variables<Text>} [variables]
 * @returns {Promise<Data<Text>>}
 */
export async function requestAsPlayer(query, variables) {
  try {
    return await request(query, variables, token());
  } catch (error) {
    if (hasCode(error, 'UNAUTHENTICATED')) forgetToken();
    throw error;
  }
}

/** @returns {Promise<Account | null>} */
export async function currentAccount() {
  if (!token()) return null;
  try {
    return (await requestAsPlayer(ME)).me;
  } catch (error) {
    if (hasCode(error, 'UNAUTHENTICATED')) return null;
    throw error;
  }
}

/**
 * Keeps a token from elsewhere, once the server has accepted it.
 * @param {string} value
 */
export async function signIn(value) {
  await request(ME, {}, value);
  keepToken(value);
}

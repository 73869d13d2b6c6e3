// The service key that this tab is signed in with. It has nothing to do with a player's sign-in, and ends with the tab.

import { hasCode, request } from '../api/request.js';
import { moment } from '../ui/format.js';

/** @import { Data, Variables } from '../api/types.js' */

/** @typedef {Data<typeof CURRENT_KEY>['currentKey'] & {secret: string, allowedFields: string[]}} Key */

const CURRENT_KEY = /* GraphQL */ `query StaffKey { currentKey { id name scopes expiresAt } allowedFields }`;

const PREFIX = 'pitboard.console.';

let changed = () => {};

/** Why the server ended the last sign-in, if it did. */
export let dismissal = '';

/**
 * Keeps a value until the tab is closed or signed out.
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
}

/** @param {string} name */
export function recall(name) {
  return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? 'null');
}

/** @returns {Key | null} */
export function currentKey() {
  return recall('key');
}

/** @param {() => void} listener */
export function onKeyChange(listener) {
  changed = listener;
}

/** @param {string} secret */
export async function signIn(secret) {
  const reply = await request(CURRENT_KEY, {}, secret);
  remember('key', { ...reply.currentKey, allowedFields: reply.allowedFields, secret });
  changed();
}

export function signOut(why = '') {
  for (const name of Object.keys(sessionStorage)) if (name.startsWith(PREFIX)) sessionStorage.removeItem(name);
  dismissal = why;
  changed();
}

/**
 * Whether the key's scopes allow an operation, going by its first field.
 * @param {string} operation
 */
export function may(operation) {
  return currentKey()?.allowedFields.includes(/\{\s*(\w+)/.exec(operation)?.[1] ?? '') ?? false;
}

/**
 * As `request`, with the key. A key that the server no longer takes is signed out.
 * @template {string} Text
 * @param {Text} query
 * @param {Variables<Text>} [variables]
 * @returns {Promise<Data<Text>>}
 */
export async function send(query, variables) {
  const key = currentKey();
  try {
    return await request(query, variables, key?.secret);
  } catch (error) {
    if (hasCode(error, 'UNAUTHENTICATED') && key && key.secret === currentKey()?.secret) signOut(fateOf(key));
    throw error;
  }
}

/** @param {Key} key */
function fateOf({ expiresAt }) {
  return expiresAt && Date.parse(expiresAt) <= Date.now() ? `Your key expired on ${moment(expiresAt)}.` : 'Your key has been revoked.';
}

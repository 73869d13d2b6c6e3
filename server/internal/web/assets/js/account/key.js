// Sign-in keys. A key is a token that no browser holds, so it outlasts the leaving of any.

import { hasCode, request } from '../api/request.js';
import { refresh } from '../router.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { copyButton, field, form, textInput } from '../ui/form.js';
import { moment } from '../ui/format.js';

/** @import { Session } from './session.js' */

/** @typedef {{token: string, expiresAt?: string | null}} Key */

const CREATE = /* GraphQL */ `mutation AnotherToken { createToken { token expiresAt } }`;

/** @param {Session} session */
export async function newKey(session) {
  return (await session.request(CREATE)).createToken;
}

/**
 * What a dialog says of a key.
 * @param {Key} key
 */
export function keyAdvice({ token, expiresAt }) {
  return [
    h('p', {}, 'There is no password. This key is your way back in if the browser forgets you, so keep a copy and show it to nobody.',
      expiresAt && ` It works until ${moment(expiresAt)}.`),
    field('Your sign-in key', textInput({ value: token, readonly: true, onfocus: (event) => event.target.select() })),
    copyButton('Copy key', token),
  ];
}

/** @param {Key} key */
export function showKey(key) {
  return ask('Keep your sign-in key', keyAdvice(key), { agree: 'I have kept it' });
}

/** @param {Session} session */
export function keyForm(session) {
  return form(async ({ key }) => {
    // A sign-up whose reply was lost may have made an account, and this browser holds its only token.
    if ((await session.account())?.guest === false) return refresh();
    const { createToken } = await request(CREATE, {}, key).catch((error) => {
      throw hasCode(error, 'UNAUTHENTICATED') || hasCode(error, 'FORBIDDEN') ? new Error('this key is unknown or no longer valid') : error;
    });
    session.keep(createToken.token);
    await refresh();
  },
  field('Sign-in key', textInput({ type: 'password', name: 'key', required: true, pattern: '\\s*[!-~]+\\s*', autocomplete: 'current-password' })),
  h('button', { class: 'button' }, 'Sign in'));
}

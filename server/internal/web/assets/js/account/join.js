// The three ways in: as a guest, with a new account, or with the key of an old one.

import { hasCode, request } from '../api/request.js';
import { keepToken, requestAsPlayer, signIn } from '../api/session.js';
import { refresh } from '../router.js';
import { h } from '../ui/dom.js';
import { field, form, textInput } from '../ui/form.js';
import { hint, panel } from '../ui/layout.js';

const GUEST = /* GraphQL */ `mutation JoinAsGuest { signInAsGuest { token } }`;
const SIGN_UP = /* GraphQL */ `mutation Join($input: SignUpInput!) { signUp(input: $input) { token } }`;

export function joinPanels() {
  return h('div', { class: 'tiles' }, guestPanel(), signUpPanel('Get a rating, a tier and a place on the boards. No name or email is asked.'), keyPanel());
}

function guestPanel() {
  return panel('Just play',
    hint('A guest gets a private rating and is on no board. You can make it an account later and keep your progress.'),
    form(async () => {
      keepToken((await request(GUEST)).signInAsGuest.token);
      await refresh();
    }, h('button', { class: 'button primary' }, 'Play as a guest')));
}

/**
 * A guest who sends this form becomes the account.
 * @param {string} pitch
 */
export function signUpPanel(pitch) {
  return panel('Create an account', hint(pitch),
    form(async ({ pseudonym, confirmsMinimumAge }) => {
      const input = { pseudonym: pseudonym || null, confirmsMinimumAge: Boolean(confirmsMinimumAge) };
      keepToken((await requestAsPlayer(SIGN_UP, { input })).signUp.token);
      await refresh();
    },
    field('Pseudonym (optional)', textInput({ name: 'pseudonym' })),
    h('label', { class: 'check' }, h('input', { type: 'checkbox', name: 'confirmsMinimumAge', required: true }), 'I am at least 16 years old'),
    h('button', { class: 'button primary' }, 'Create account')));
}

function keyPanel() {
  return panel('Sign in', hint('Paste the key from the settings of your other browser, or the one that your game gave you.'),
    form(async ({ key }) => {
      await signIn(key).catch((error) => {
        throw hasCode(error, 'UNAUTHENTICATED') ? new Error('this key is unknown or no longer valid') : error;
      });
      await refresh();
    },
    field('Sign-in key', textInput({ type: 'password', name: 'key', required: true, pattern: '\\s*[!-~]+\\s*', autocomplete: 'current-password' })),
    h('button', { class: 'button' }, 'Sign in')));
}

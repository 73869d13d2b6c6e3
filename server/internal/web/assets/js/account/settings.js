// A player's own settings.

import { currentAccount, forgetToken, requestAsPlayer, token } from '../api/session.js';
import { refresh } from '../router.js';
import { countries } from '../ui/country.js';
import { fill, h, userText } from '../ui/dom.js';
import { confirmed, copyButton, field, form, select, textInput } from '../ui/form.js';
import { hero, hint, panel } from '../ui/layout.js';
import { playerLink } from '../ui/links.js';
import { joinPanels, signUpPanel } from './join.js';

/** @import { Account } from '../api/session.js' */

const UPDATE = /* GraphQL */ `
  mutation SaveProfile($input: UpdateProfileInput!) { updateProfile(input: $input) { account { pseudonym } } }`;
const HIDE = /* GraphQL */ `mutation Hide($hidden: Boolean!) { setHidden(hidden: $hidden) { account { hidden } } }`;
const DELETE = /* GraphQL */ `mutation Delete { deleteAccount { deletedId } }`;

/** @type {import('../router.js').Page} */
export async function settingsPage() {
  const account = await currentAccount();
  const title = 'Settings';
  if (!account) return { title, content: [hero({ eyebrow: 'Your account', title, detail: 'You are not signed in.' }), joinPanels()] };

  const name = userText(account.pseudonym);
  const panels = account.guest
    ? [signUpPanel('An account has a pseudonym, a country and a club, and keeps what you have played as a guest.')]
    : [profilePanel(account, name), visibilityPanel(account), keyPanel()];
  return {
    title,
    content: [
      hero({ eyebrow: 'Your account', title, detail: account.guest ? 'You are playing as a guest.' : h('span', {}, 'Signed in as ', name) }),
      h('div', { class: 'tiles halves' }, panels, deletePanel()),
    ],
  };
}

/**
 * @param {Account} account
 * @param {HTMLElement} name Where the page shows the pseudonym.
 */
function profilePanel(account, name) {
  const options = [{ id: '', name: 'None' }, ...countries()];
  if (account.country && !options.some(({ id }) => id === account.country)) options.push({ id: account.country, name: account.country });
  return panel('Profile',
    form(async ({ pseudonym, country, club }) => {
      const { updateProfile } = await requestAsPlayer(UPDATE, { input: { pseudonym, country: country || null, club: club || null } });
      fill(name, updateProfile.account.pseudonym);
      return 'Saved.';
    },
    field('Pseudonym', textInput({ name: 'pseudonym', value: account.pseudonym, required: true })),
    field('Country', select({ name: 'country' }, options, account.country)),
    field('Club', textInput({ name: 'club', value: account.club })),
    h('button', { class: 'button primary' }, 'Save profile')));
}

/** @param {Account} account */
function visibilityPanel({ id, hidden }) {
  const state = h('p', { 'aria-live': 'polite' });
  const button = h('button', { class: 'button' });
  function show() {
    fill(state, hidden ? 'You are hidden.' : ['You are public. ', h('a', { href: playerLink(id) }, 'See your page')]);
    fill(button, hidden ? 'Show me again' : 'Hide me');
  }
  show();
  return panel('Visibility', state,
    hint('Hiding takes you off every board and search at once. Your ratings go on moving, and you can come back at any time.'),
    form(async () => {
      ({ hidden } = (await requestAsPlayer(HIDE, { hidden: !hidden })).setHidden.account);
      show();
    }, button));
}

function keyPanel() {
  return panel('Sign-in key',
    hint('There is no password. This key signs you in on another browser, so keep a copy and show it to nobody.'),
    h('div', { class: 'actions' },
      copyButton('Copy key', token() ?? ''),
      form(async () => {
        if (!(await confirmed('Leave this browser?', 'You need your sign-in key to come back. Copy it first.', 'Leave'))) return;
        forgetToken();
        await refresh();
      }, h('button', { class: 'button' }, 'Leave this browser'))));
}

function deletePanel() {
  const consequence = 'Your profile, ratings, history and trophies are erased for good.';
  return panel('Delete', hint(consequence),
    form(async () => {
      if (!(await confirmed('Delete your account?', consequence, 'Delete for good'))) return;
      await requestAsPlayer(DELETE);
      forgetToken();
      await refresh();
    }, h('button', { class: 'button danger' }, 'Delete account')));
}

// The settings' panel for how an account is entered and left.

import { refresh } from '../router.js';
import { ask, confirmed } from '../ui/dialog.js';
import { h, userText } from '../ui/dom.js';
import { form } from '../ui/form.js';
import { hint, panel } from '../ui/layout.js';
import { keyAdvice, newKey, showKey } from './key.js';
import { goToProvider } from './provider.js';

/** @import { Terms } from '../api/league.js' */
/** @import { Account, Session } from './session.js' */

const UNLINK = /* GraphQL */ `mutation Unlink($issuer: ID!) { unlinkIdentity(issuer: $issuer) { __typename } }`;
const LEAVE = /* GraphQL */ `mutation Leave { signOut { __typename } }`;
const END_OTHERS = /* GraphQL */ `mutation EndOtherSessions { signOutElsewhere { __typename } }`;

/**
 * @param {Session} session
 * @param {Account} account
 * @param {Terms['providers']} providers
 */
export function accessPanel(session, account, providers) {
  const linked = providers.filter(({ issuer }) => account.linkedIssuers.includes(issuer));
  const needsKey = linked.length === 0 && !account.externalId;

  async function endOthers() {
    if (!(await confirmed('End your other sessions?', 'Every other browser and app is signed out, and every key stops working.', 'End them'))) return null;
    await session.request(END_OTHERS);
    if (needsKey) await showKey(await newKey(session));
    return 'Only this browser is signed in now.';
  }

  async function leave() {
    const advice = needsKey ? keyAdvice(await newKey(session)) : h('p', {}, 'You can sign in again at any time.');
    if (!(await ask('Leave this browser?', advice, { agree: 'Leave', refuse: 'Cancel' }))) return;
    await session.request(LEAVE);
    session.keep(null);
    await refresh();
  }

  return panel('Signing in',
    providers.map((provider) => (linked.includes(provider) ? unlinkForm(session, provider) : form(() => goToProvider(session, provider, account.id),
      h('button', { class: 'button primary' }, h('span', {}, 'Link ', userText(provider.name)))))),
    hint(needsKey ? 'Without a key, this account lives in this browser alone, and a browser may forget it.' : 'A key signs you in on another browser.'),
    h('div', { class: 'actions' },
      form(async () => void (await showKey(await newKey(session))), h('button', { class: 'button' }, 'Get a key')),
      form(endOthers, h('button', { class: 'button' }, 'End other sessions')),
      form(leave, h('button', { class: 'button' }, 'Leave this browser'))));
}

/**
 * @param {Session} session
 * @param {Terms['providers'][number]} provider
 */
function unlinkForm(session, { issuer, name }) {
  return form(async () => {
    const consequence = 'It will no longer sign you in. If it is your only way in, you lose the account when this browser’s session ends.';
    if (!(await confirmed(`Unlink ${name}?`, consequence, 'Unlink'))) return;
    await session.request(UNLINK, { issuer });
    await refresh();
  }, h('p', {}, 'You can sign in with ', userText(name), '. ', h('button', { class: 'button quiet' }, h('span', {}, 'Unlink ', userText(name)))));
}

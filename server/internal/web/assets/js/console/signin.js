// What every address shows until the tab has a key.

import { hasCode } from '../api/request.js';
import { h } from '../ui/dom.js';
import { field, form, textInput } from '../ui/form.js';
import { hero, hint, panel } from '../ui/layout.js';
import { dismissal, signIn } from './key.js';

export function signInPage() {
  const title = 'Sign in';
  return {
    title,
    content: h('div', { class: 'stack entrance' },
      hero({ eyebrow: 'For the studio’s staff', title }),
      dismissal && h('p', { class: 'warning', role: 'alert' }, dismissal),
      panel('Your key',
        hint('Use a key of your own, since the log names the key behind each action. Only this tab keeps it, until you close it.'),
        form(({ key }) => signIn(key).catch(explain),
          field('Service key', textInput({ type: 'password', name: 'key', required: true, autofocus: true, pattern: '\\s*[!-~]+\\s*', autocomplete: 'current-password' })),
          h('button', { class: 'button primary' }, 'Sign in')))),
  };
}

/** @param {unknown} error */
function explain(error) {
  if (hasCode(error, 'UNAUTHENTICATED')) throw new Error('this key is unknown, revoked or expired');
  if (hasCode(error, 'FORBIDDEN')) throw new Error('this is a player’s sign-in key, and the console needs a service key');
  throw error;
}

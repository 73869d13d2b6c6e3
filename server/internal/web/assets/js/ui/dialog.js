// Questions that stop the page until they are answered.

import { h } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * @param {string} title
 * @param {Child} body
 * @param {{agree: string, refuse?: string}} labels Where there is a choice, agreeing is the grave one.
 * @returns {Promise<boolean>}
 */
export function ask(title, body, { agree, refuse }) {
  /** @type {HTMLDialogElement} */
  const dialog = h('dialog', { 'aria-label': title },
    h('h2', {}, title),
    body,
    h('div', { class: 'actions' },
      refuse && h('button', { class: 'button', onclick: () => dialog.close() }, refuse),
      h('button', { class: `button ${refuse ? 'danger' : 'primary'}`, onclick: () => dialog.close('yes') }, agree)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    });
  });
}

/**
 * Asks before something that cannot be undone.
 * @param {string} question
 * @param {string} consequence
 * @param {string} action The label of the button that agrees.
 */
export function confirmed(question, consequence, action) {
  return ask(question, h('p', {}, consequence), { agree: action, refuse: 'Cancel' });
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

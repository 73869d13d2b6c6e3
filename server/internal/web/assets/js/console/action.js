// The one way in which the console changes anything: a button, and a dialog that asks why.

import { refresh } from '../router.js';
import { h } from '../ui/dom.js';
import { field, form, textInput } from '../ui/form.js';
import { currentKey, may } from './key.js';

/** @import { Child } from '../ui/dom.js' */

/**
 * @typedef {object} Action
 * @property {string} label Of the button that opens the dialog.
 * @property {string} needs The mutation that `run` sends. A key that may not send it gets no button.
 * @property {Child} title
 * @property {string} consequence
 * @property {boolean} [harmless] The reason may then be left out.
 * @property {() => Child} [fields] Makes the controls that come before the reason.
 * @property {string} [confirm] The label of the button that agrees. Default: `label`.
 * @property {(values: Record<string, string>, attempt: string) => Promise<unknown>} run
 *   Gets the controls' values with the `reason`, and an id that stays the same while the dialog is open.
 * @property {(attempt: string) => string} [next] The address to go to afterwards.
 * @property {string} [done] What to announce afterwards.
 */

const MAX_REASON = 1000;

/** @param {Action} spec */
export function action(spec) {
  return may(spec.needs) && h('button', { class: spec.harmless ? 'button' : 'button danger', onclick: () => ask(spec) }, spec.label);
}

/**
 * A row of actions, or nothing if the key may take none of them.
 * @param {...(HTMLElement | false | null)} buttons
 */
export function actions(...buttons) {
  return buttons.some(Boolean) && h('div', { class: 'actions' }, buttons);
}

/**
 * @param {Child} title
 * @param {...Child} children
 */
export function openDialog(title, ...children) {
  const heading = h('h2', {}, title);
  /** @type {HTMLDialogElement} */
  const dialog = h('dialog', { 'aria-label': heading.textContent, onclose: () => dialog.remove() }, heading, ...children);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {Action} spec */
function ask(spec) {
  const attempt = `console-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
  const needed = !spec.harmless;
  const question = form(async (values) => {
    await spec.run(values, attempt);
    dialog.close();
    await conclude(spec.next?.(attempt), spec.done);
  },
  spec.fields?.(),
  field(needed ? 'Reason' : 'Reason (optional)', textInput({ name: 'reason', required: needed, pattern: needed && '.*\\S.*', maxlength: MAX_REASON, spellcheck: 'true' })),
  h('div', { class: 'actions' },
    h('button', { class: 'button', type: 'button', onclick: () => isBusy() || dialog.close() }, 'Back'),
    h('button', { class: needed ? 'button danger' : 'button primary' }, spec.confirm ?? spec.label)));

  // A request cannot be called back, so the dialog stays to show how it ends.
  const isBusy = () => question.hasAttribute('aria-busy');
  /** @type {HTMLDialogElement} */
  const dialog = openDialog(spec.title, h('p', {}, spec.consequence), question);
  dialog.addEventListener('cancel', (event) => isBusy() && event.preventDefault());
}

/**
 * Shows the league as an action has left it.
 * @param {string} [address]
 * @param {string} [news]
 */
export async function conclude(address, news = '') {
  const main = /** @type {HTMLElement} */ (document.querySelector('main'));
  if (address) history.pushState(null, '', address);
  main.inert = true; // The old page's buttons would repeat the action.
  await refresh();
  main.inert = false;
  if (address) scrollTo(0, 0);
  if (!currentKey()) return;
  main.focus({ preventScroll: true });
  document.querySelector('#news')?.replaceChildren(news);
}

/**
 * The instant that a `datetime-local` control names, where the reader is. Null for an empty one.
 * @param {string | null} value
 */
export function instant(value) {
  return value ? new Date(value).toISOString() : null;
}

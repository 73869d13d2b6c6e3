// Shows the page that the address's fragment names.

import { fill, h } from './ui/dom.js';
import { sentence } from './ui/form.js';
import { noticePage } from './ui/layout.js';

/**
 * @typedef {object} Route The parts of `#/section/id?query`.
 * @property {string} section
 * @property {string} id
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborts when the reader leaves the page.
 */

/** @typedef {{title: string, content: import('./ui/dom.js').Child}} View */
/** @typedef {(route: Route) => Promise<View>} Page */

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
/** @type {Map<string, Page>} */
let pages = new Map();
let visit = new AbortController();

/** @param {Record<string, Page>} sections The first is the home page. */
export function startRouter(sections) {
  pages = new Map(Object.entries(sections));
  addEventListener('hashchange', async () => {
    const focused = document.activeElement?.id;
    await refresh();
    scrollTo(0, 0);
    // A control that is on the new page too, such as a board's filter, keeps the focus.
    const target = main.querySelector('[autofocus]') ?? (focused && document.getElementById(focused));
    (target instanceof HTMLElement ? target : main).focus({ preventScroll: true });
  });
  document.querySelector('.skip')?.addEventListener('click', (event) => {
    event.preventDefault();
    main.focus();
  });
  refresh();
}

/** Draws the current page afresh. */
export async function refresh() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  main.setAttribute('aria-busy', 'true');
  const view = await load(signal).catch(failurePage);
  if (signal.aborted) return;
  main.removeAttribute('aria-busy');
  document.title = `${view.title} · Pitboard`;
  fill(main, view.content);
}

/** @param {AbortSignal} signal */
async function load(signal) {
  const { pathname, searchParams } = new URL(location.hash.slice(1), 'route:/');
  const [, first, id = ''] = pathname.split('/');
  const section = first || [...pages.keys()][0];
  for (const link of document.querySelectorAll('.masthead nav a')) {
    link.setAttribute('aria-current', link.getAttribute('href') === `#/${section}` ? 'page' : 'false');
  }
  const page = pages.get(section);
  if (!page) return noticePage('Off the track', 'There is no page at this address.');
  return page({ section, id: decodeURIComponent(id), query: searchParams, signal });
}

/** @param {unknown} error */
function failurePage(error) {
  return noticePage('This page did not load', sentence(error), h('button', { class: 'button', onclick: refresh }, 'Try again'));
}

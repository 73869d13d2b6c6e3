// The console at `/console`, for a studio's staff.

import { correctionPage } from './console/correction.js';
import { CORRECTIONS, correctionsPage } from './console/corrections.js';
import { homePage } from './console/home.js';
import { currentKey, may, onKeyChange, signOut } from './console/key.js';
import { KEYS, keysPage } from './console/keys.js';
import { LOG, logPage } from './console/log.js';
import { playerPage } from './console/player.js';
import { ACCOUNTS, playersPage } from './console/players.js';
import { questionPage } from './console/question.js';
import { QUESTIONS, questionsPage } from './console/questions.js';
import { racePage } from './console/race.js';
import { RACES, racesPage } from './console/races.js';
import { WAITING_REVIEWS, reviewsPage } from './console/reviews.js';
import { RINGS, ringsPage } from './console/rings.js';
import { signInPage } from './console/signin.js';
import { refresh, startRouter } from './router.js';
import { closeDialogs } from './ui/dialog.js';
import { fill, h, userText } from './ui/dom.js';
import { noticePage } from './ui/layout.js';

/** @import { Page } from './router.js' */

/** @type {Record<string, {needs: string, list: Page, one?: Page}>} A key sees a section if it may send the query that the section needs. */
const SECTIONS = {
  players: { needs: ACCOUNTS, list: playersPage, one: playerPage },
  races: { needs: RACES, list: racesPage, one: racePage },
  reviews: { needs: WAITING_REVIEWS, list: reviewsPage },
  rings: { needs: RINGS, list: ringsPage },
  questions: { needs: QUESTIONS, list: questionsPage, one: questionPage },
  corrections: { needs: CORRECTIONS, list: correctionsPage, one: correctionPage },
  keys: { needs: KEYS, list: keysPage },
  log: { needs: LOG, list: logPage },
};

/** @type {Page} */
async function page(route) {
  if (!currentKey()) return signInPage();
  if (route.section === 'home') return homePage(route);
  const { needs, list, one } = SECTIONS[route.section];
  if (!may(needs)) return noticePage('Not for this key', 'Its scopes do not open this page.');
  return route.id && one ? one(route) : list(route);
}

function drawMasthead() {
  const key = currentKey();
  const open = Object.keys(SECTIONS).filter((name) => may(SECTIONS[name].needs));
  fill(/** @type {Element} */ (document.querySelector('.masthead nav')), open.map((name) => h('a', { href: `#/${name}` }, name)));
  fill(/** @type {Element} */ (document.querySelector('#bearer')),
    key && [h('span', {}, 'Key: ', userText(key.name)), h('button', { class: 'button quiet', onclick: () => signOut() }, 'Sign out')]);
}

/** Takes away what belongs to the page that is being left. */
function clear() {
  document.querySelector('#news')?.replaceChildren();
  closeDialogs();
}

addEventListener('hashchange', clear);
onKeyChange(async () => {
  clear();
  drawMasthead();
  document.querySelector('main')?.replaceChildren();
  await refresh();
  /** @type {HTMLElement} */ (document.querySelector('main [autofocus]') ?? document.querySelector('main')).focus();
});
drawMasthead();
startRouter(Object.fromEntries(['home', ...Object.keys(SECTIONS)].map((name) => [name, page])));

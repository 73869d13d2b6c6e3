// Where a quiz round starts.

import { joinPanels } from '../account/join.js';
import { Session } from '../account/session.js';
import { leagueTerms, onEndOf } from '../api/league.js';
import { allMarques } from '../api/lookup.js';
import { required } from '../api/request.js';
import { refresh } from '../router.js';
import { tierBadge } from '../ui/badge.js';
import { fill, h, userText } from '../ui/dom.js';
import { field, form, select } from '../ui/form.js';
import { counted, rating } from '../ui/format.js';
import { hero, hint, panel, pitBoard } from '../ui/layout.js';
import { roundLink } from '../ui/links.js';
import { standingPanel } from './standing.js';

/** @import { MarqueNameFragment as Marque, RoundMode } from '#generated' */
/** @import { Child } from '../ui/dom.js' */

const LOBBY = /* GraphQL */ `
  query Lobby {
    me {
      quiz { rating answerCount tier rank unseenFacts }
      openRound { id }
      dailyRound { id closed }
    }
  }`;

const UNSEEN = /* GraphQL */ `query Unseen($marque: ID) { me { quiz { unseenFacts(marque: $marque) } } }`;

const START = /* GraphQL */ `mutation Start($input: StartRoundInput!) { startRound(input: $input) { round { id } } }`;

const TITLE = 'Play the quiz';

/** @type {import('../router.js').Page} */
export async function lobbyPage({ signal }) {
  onEndOf('day', refresh, signal);
  const session = new Session(signal);
  const [account, terms] = await Promise.all([session.account(), leagueTerms()]);
  if (!account) {
    const detail = 'Every answer moves your rating, and a hard question is worth more.';
    const head = hero({ eyebrow: 'How well do you know cars?', title: TITLE, detail });
    return { title: TITLE, content: [head, h('div', { class: 'tiles' }, joinPanels(session, terms, false))] };
  }

  const [{ me }, marques] = await Promise.all([session.request(LOBBY), allMarques()]);
  const { quiz, openRound, dailyRound } = required(me);
  return {
    title: TITLE,
    content: [
      hero({
        eyebrow: account.guest ? 'Guest' : userText(account.pseudonym),
        title: TITLE,
        detail: [tierBadge(quiz.tier) ?? h('span', { class: 'badge' }, 'Provisional'), `${counted(quiz.unseenFacts, 'fact')} left to discover`],
        aside: pitBoard([['Rating', rating(quiz.rating)], ['Answers', quiz.answerCount], ['Pos', quiz.rank === null ? '–' : `P${quiz.rank}`]]),
      }),
      openRound && h('p', { class: 'warning' }, 'You have a round open, and starting another ends it. ', h('a', { href: roundLink(openRound.id) }, 'Resume it')),
      h('div', { class: 'stack' },
        h('div', { class: 'tiles' },
          panel('Daily', hint('The same questions for everyone, once a day. ', stakes(quiz.unseenFacts)), dailyAction(session, dailyRound)),
          practicePanel(session, marques, quiz.unseenFacts),
          panel('Relaxed', hint('Nothing at stake. A question that you see here will not count later.'),
            starter(session, marquePicker(marques), modeButton('RELAXED', 'Start relaxed')))),
        await standingPanel(session, account, quiz, terms.answersToRank),
        account.guest && h('div', { class: 'tiles halves' }, joinPanels(session, terms, true))),
    ],
  };
}

/** @param {number} unseenFacts */
function stakes(unseenFacts) {
  return unseenFacts > 0 ? 'Rated.' : 'No new fact is left for you, so no answer will count.';
}

/**
 * @param {Session} session
 * @param {{id: string, closed: boolean} | null} round
 */
function dailyAction(session, round) {
  if (!round) return starter(session, modeButton('DAILY', 'Start the daily', 'primary'));
  return h('a', { class: 'button', href: roundLink(round.id) }, round.closed ? 'See today’s result' : 'Resume the daily');
}

/**
 * @param {Session} session
 * @param {Marque[]} marques
 * @param {number} unseenFacts
 */
function practicePanel(session, marques, unseenFacts) {
  const atStake = h('span', { 'aria-live': 'polite' }, stakes(unseenFacts));
  /** @param {{target: HTMLSelectElement}} event */
  async function onchange({ target }) {
    const marque = target.value;
    const reply = await session.request(UNSEEN, { marque: marque || null }).catch(() => null);
    if (marque === target.value) fill(atStake, reply?.me && stakes(reply.me.quiz.unseenFacts));
  }
  return panel('Practice', hint('A short round or a long one, with new questions first. ', atStake),
    starter(session, marquePicker(marques, { onchange }),
      h('div', { class: 'actions' }, modeButton('PRACTICE', 'Start practice', 'primary'), modeButton('EXTENDED', 'Extended'))));
}

/**
 * @param {Marque[]} marques
 * @param {import('../ui/dom.js').Attributes} [attributes]
 */
function marquePicker(marques, attributes) {
  return marques.length > 0 && field('Marque', select({ name: 'marque', ...attributes }, [{ id: '', name: 'All marques' }, ...marques]));
}

/**
 * @param {RoundMode} mode
 * @param {string} label
 * @param {string} [style]
 */
function modeButton(mode, label, style = '') {
  return h('button', { class: `button ${style}`, name: 'mode', value: mode }, label);
}

/**
 * A form that starts a round. If the reply is lost, sending the form again returns the same round.
 * @param {Session} session
 * @param {...Child} controls
 */
function starter(session, ...controls) {
  const attempt = crypto.getRandomValues(new Uint32Array(2)).join('-');
  return form(async ({ mode, marque = '' }) => {
    const input = { mode: /** @type {RoundMode} */ (mode), marque: marque || null, requestId: `${attempt}-${mode}-${marque}`.slice(0, 128) };
    location.hash = roundLink((await session.request(START, { input })).startRound.round.id);
  }, ...controls);
}

// Where a quiz round starts.

import { joinPanels, signUpPanel } from '../account/join.js';
import { allMarques } from '../api/lookup.js';
import { required } from '../api/request.js';
import { currentAccount, requestAsPlayer } from '../api/session.js';
import { tierBadge } from '../ui/badge.js';
import { h, userText } from '../ui/dom.js';
import { field, form, select } from '../ui/form.js';
import { counted, rating } from '../ui/format.js';
import { hero, hint, panel, pitBoard } from '../ui/layout.js';
import { roundLink } from '../ui/links.js';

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

const START = /* GraphQL */ `mutation Start($input: StartRoundInput!) { startRound(input: $input) { round { id } } }`;

const TITLE = 'Play the quiz';

/** @returns {Promise<import('../router.js').View>} */
export async function lobbyPage() {
  const account = await currentAccount();
  if (!account) {
    const detail = 'Every answer moves your rating, and a hard question is worth more.';
    return { title: TITLE, content: [hero({ eyebrow: 'How well do you know cars?', title: TITLE, detail }), joinPanels()] };
  }

  const [{ me }, marques] = await Promise.all([requestAsPlayer(LOBBY), allMarques()]);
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
      h('div', { class: 'tiles' },
        panel('Daily', hint('The same questions for everyone, once a day. Rated.'), dailyAction(dailyRound)),
        panel('Practice', hint('Questions that you have not seen, in a short round or a long one. Rated.'),
          starter(marquePicker(marques), h('div', { class: 'actions' }, modeButton('PRACTICE', 'Start practice', 'primary'), modeButton('EXTENDED', 'Extended')))),
        panel('Relaxed', hint('Nothing at stake. A question that you see here will not count later.'),
          starter(marquePicker(marques), modeButton('RELAXED', 'Start relaxed'))),
        account.guest && signUpPanel('Guests are on no board. An account keeps what you have played so far.')),
    ],
  };
}

/** @param {{id: string, closed: boolean} | null} round */
function dailyAction(round) {
  if (!round) return starter(modeButton('DAILY', 'Start the daily', 'primary'));
  return h('a', { class: 'button', href: roundLink(round.id) }, round.closed ? 'See today’s result' : 'Resume the daily');
}

/** @param {Marque[]} marques */
function marquePicker(marques) {
  return marques.length > 0 && field('Marque', select({ name: 'marque' }, [{ id: '', name: 'All marques' }, ...marques]));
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
 * @param {...Child} controls
 */
function starter(...controls) {
  const attempt = crypto.getRandomValues(new Uint32Array(2)).join('-');
  return form(async ({ mode, marque = '' }) => {
    const input = { mode: /** @type {RoundMode} */ (mode), marque: marque || null, requestId: `${attempt}-${mode}-${marque}`.slice(0, 128) };
    location.hash = roundLink((await requestAsPlayer(START, { input })).startRound.round.id);
  }, ...controls);
}

// A closed round: the score, the rating's move, the friends to beat and each answer.

import { signUpPanel } from '../account/join.js';
import { leagueTerms } from '../api/league.js';
import { required } from '../api/request.js';
import { tierBadge } from '../ui/badge.js';
import { setClock } from '../ui/countdown.js';
import { h, spoken, userText } from '../ui/dom.js';
import { counted, day, rating, signed, trend, words } from '../ui/format.js';
import { hero, hint, panel, pitBoard } from '../ui/layout.js';
import { boardLink } from '../ui/links.js';
import { liveResults } from './challenge.js';
import { HABIT, comparison, habitFigures } from './daily.js';
import { markGrid, marksOf, score } from './marks.js';
import { reportForm } from './report.js';
import { shareForm } from './share.js';
import { modeButton, starter } from './start.js';

/** @import { PlayedFragment as Round, QuizTier } from '#generated' */
/** @import { Account, Session } from '../account/session.js' */

/** @typedef {Round['answers'][number]} Answer */

const PROGRESS = /* GraphQL */ `
  query Progress($round: ID!, $day: Date) {
    me { quiz { rating tier answerCount rank ...Habit } }
    round(id: $round) { firstTier challenge { code } }
    daily(day: $day) { scoreCounts }
  } ${HABIT}`;

const NOT_COUNTED = {
  UNRATED_MODE: '',
  SEEN_BEFORE: 'Not counted: you had seen this fact before.',
  UNVERIFIED_QUESTION: 'Not counted: this question is not verified.',
  QUESTION_VOIDED: 'Not counted: this question was at fault.',
  TOO_FAST: 'Not counted: answered too fast to have been read.',
  ROUND_FLAGGED: 'Not counted: the round was flagged.',
  PLAYER_STRUCK: 'Not counted: staff have struck this round.',
};

/** @param {Answer} answer */
export function notCountedNote({ notCounted }) {
  return notCounted && NOT_COUNTED[notCounted];
}

/** @param {Answer} answer */
export function explained({ explanation }) {
  return explanation && h('p', { class: 'explanation', dir: 'auto' }, explanation);
}

/**
 * @param {Session} session
 * @param {Account} account
 * @param {Round} round
 * @param {string} news What the player should know of how it ended, if anything.
 * @param {AbortSignal} signal
 * @returns {Promise<import('../router.js').View>}
 */
export async function resultView(session, account, round, news, signal) {
  const { id, mode, length, answers, ratingDelta, flagged, timedOut } = round;
  const [{ me, daily, round: outcome }, terms] = await Promise.all([session.request(PROGRESS, { round: id, day: round.day }), leagueTerms(), round.day && setClock()]);
  const [{ quiz }, { firstTier, challenge }] = [required(me), required(outcome)];
  const marks = marksOf(round);
  const move = ratingDelta ?? 0;
  const title = `${score(marks)} of ${length} right`;
  const unrated = answers.some(({ notCounted }) => notCounted === 'UNRATED_MODE');
  return {
    title,
    content: [
      hero({
        eyebrow: round.day ? `Daily · ${day(round.day)}` : `${words(mode)} round · checkered flag`,
        title,
        detail: [
          markGrid(marks),
          tierBadge(quiz.tier) ?? `${counted(terms.answersToRank - quiz.answerCount, 'more answer')} must count for a tier.`,
          unrated && ' This round was not rated.',
        ],
        aside: pitBoard([['Score', `${score(marks)}/${length}`], ['Move', h('span', { class: trend(move) }, signed(move))], ['Rating now', rating(quiz.rating)]]),
      }),
      h('p', { class: 'warning' }, timedOut ? 'This round timed out, because it was left for too long. Your answers until then stand.' : news),
      flagged && h('p', { class: 'warning' }, 'Some answers came too fast to have been read, so this round does not count and a moderator will look at it.'),
      h('div', { class: 'stack' },
        firstTier && milestone(account, firstTier, quiz.rank, terms.answersToRank),
        answers.length > 0 && shareForm(session, round),
        h('div', { class: 'actions' }, h('a', { class: 'button', href: '#/play' }, 'Play again'), h('a', { class: 'button', href: '#/quiz' }, 'See the board')),
        h('div', { class: 'tiles halves' },
          challenge && liveResults(session, challenge.code, () => {}, signal),
          round.day && answers.length > 0 && panel('Everyone’s scores', comparison(required(daily).scoreCounts, score(marks)), habitFigures(quiz)),
          account.guest && terms.signUpOpen && signUpPanel(session, terms, true)),
        answers.length > 0 && panel('Your answers',
          h('ol', { class: 'review' }, answers.map((answer) => reviewed(answer, reportForm(session, id, answer.question.number)))),
          // A challenge on a copy of today's daily would spoil it for the friend.
          !round.day && starter(session, { source: id }, modeButton('SHARED', 'Play these again')))),
    ],
  };
}

/**
 * Marks the round that ends the provisional time.
 * @param {Account} account
 * @param {QuizTier} tier
 * @param {number | null} rank
 * @param {number} answers
 */
function milestone({ id, guest }, tier, rank, answers) {
  return h('section', { class: 'notice milestone' },
    h('h2', {}, 'You have earned a tier'),
    tierBadge(tier),
    h('p', {}, `A rating is provisional for ${counted(answers, 'answer')}, and this round took you through them. `,
      guest && 'Create an account to take your place on the board.',
      rank !== null && `You are P${rank} on the board.`),
    rank !== null && h('a', { class: 'button', href: boardLink('quiz', { around: id }) }, 'Your row'));
}

/**
 * @param {Answer} answer
 * @param {HTMLElement} report
 */
function reviewed(answer, report) {
  const { question: { prompt, options }, chosenOption, correctOption, correct } = answer;
  const note = notCountedNote(answer);
  return h('li', { class: correct ? 'right' : 'wrong' },
    h('p', {}, spoken(correct ? 'Right: ' : 'Wrong: '), userText(prompt)),
    hint(h('strong', {}, userText(options[correctOption])),
      !correct && (chosenOption === null ? ' · left open' : [' · you said ', userText(options[chosenOption])]),
      note && ` · ${note}`),
    explained(answer),
    report);
}

// A closed round: the score, the rating's move and each answer.

import { required } from '../api/request.js';
import { tierBadge } from '../ui/badge.js';
import { h, spoken, userText } from '../ui/dom.js';
import { counted, rating, signed, trend, words } from '../ui/format.js';
import { hero, hint, panel, pitBoard } from '../ui/layout.js';

/** @import { PlayedFragment as Round } from '#generated' */

/** @typedef {Round['answers'][number]} Answer */

const PROGRESS = /* GraphQL */ `query Progress { me { quiz { rating tier answerCount } } }`;

const NOT_COUNTED = {
  UNRATED_MODE: '',
  SEEN_BEFORE: 'Not counted: you had seen this fact before.',
  UNVERIFIED_QUESTION: 'Not counted: this question is not verified.',
  QUESTION_VOIDED: 'Not counted: this question was voided.',
  TOO_FAST: 'Not counted: answered too fast to have been read.',
  ROUND_FLAGGED: 'Not counted: the round was flagged.',
};

/** @param {Answer} answer */
export function notCountedNote({ notCounted }) {
  return notCounted && NOT_COUNTED[notCounted];
}

/**
 * @param {import('../account/session.js').Session} session
 * @param {Round} round
 * @param {string} news What the player should know of how it ended, if anything.
 * @returns {Promise<import('../router.js').View>}
 */
export async function resultView(session, { mode, length, answers, ratingDelta, flagged, timedOut }, news) {
  const { quiz } = required((await session.request(PROGRESS)).me);
  const right = answers.filter(({ correct }) => correct).length;
  const move = ratingDelta ?? 0;
  const title = `${right} of ${length} right`;
  const unrated = answers.some(({ notCounted }) => notCounted === 'UNRATED_MODE');
  return {
    title,
    content: [
      hero({
        eyebrow: `${words(mode)} round · checkered flag`,
        title,
        detail: [tierBadge(quiz.tier) ?? `Your rating is provisional, after ${counted(quiz.answerCount, 'counted answer')}.`, unrated && ' This round was not rated.'],
        aside: pitBoard([['Score', `${right}/${length}`], ['Move', h('span', { class: trend(move) }, signed(move))], ['Rating now', rating(quiz.rating)]]),
      }),
      h('p', { class: 'warning' }, timedOut ? 'This round timed out, because it was left for too long. Your answers until then stand.' : news),
      flagged && h('p', { class: 'warning' }, 'Some answers came too fast to have been read, so this round does not count and a moderator will look at it.'),
      h('div', { class: 'filters' }, h('a', { class: 'button primary', href: '#/play' }, 'Play again'), h('a', { class: 'button', href: '#/quiz' }, 'See the board')),
      answers.length > 0 && panel('Your answers', h('ol', { class: 'review' }, answers.map(reviewed))),
    ],
  };
}

/** @param {Answer} answer */
function reviewed(answer) {
  const { question: { prompt, options }, chosenOption, correctOption, correct } = answer;
  const note = notCountedNote(answer);
  return h('li', { class: correct ? 'right' : 'wrong' },
    h('p', {}, spoken(correct ? 'Right: ' : 'Wrong: '), userText(prompt)),
    hint(h('strong', {}, userText(options[correctOption])),
      !correct && (chosenOption === null ? ' · left open' : [' · you said ', userText(options[chosenOption])]),
      note && ` · ${note}`));
}

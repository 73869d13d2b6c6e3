// Playing a round, one question at a time.

import { hasCode } from '../api/request.js';
import { currentAccount, requestAsPlayer } from '../api/session.js';
import { refresh } from '../router.js';
import { fill, h, spoken, userText } from '../ui/dom.js';
import { confirmed, form } from '../ui/form.js';
import { words } from '../ui/format.js';
import { noticePage } from '../ui/layout.js';
import { reportForm } from './report.js';
import { notCountedNote, resultView } from './result.js';

/** @import { AskedFragment as Question, PlayedFragment as Round } from '#generated' */
/** @import { Answer } from './result.js' */

// A question's marque is not shown, since it is often the answer.
const PLAYED = /* GraphQL */ `
  fragment Played on Round {
    id mode closed flagged length ratingDelta
    openQuestion { ...Asked }
    answers { question { ...Asked } chosenOption correctOption correct notCounted }
  }
  fragment Asked on AskedQuestion { number prompt options }`;

const ROUND = /* GraphQL */ `query PlayedRound($round: ID!) { round(id: $round) { ...Played } } ${PLAYED}`;
const NEXT = /* GraphQL */ `mutation Next($round: ID!) { nextQuestion(round: $round) { round { ...Played } } } ${PLAYED}`;
const ANSWER = /* GraphQL */ `
  mutation Choose($input: AnswerQuestionInput!) { answerQuestion(input: $input) { round { ...Played } } } ${PLAYED}`;
const CLOSE = /* GraphQL */ `mutation Close($round: ID!) { closeRound(round: $round) { round { id } } }`;

/** @type {import('../router.js').Page} */
export async function roundPage({ id, signal }) {
  const round = (await currentAccount()) && (await requestAsPlayer(ROUND, { round: id })).round;
  if (!round) return noticePage('No such round', 'A round can be seen only by its player.', h('a', { class: 'button', href: '#/play' }, 'Play the quiz'));
  if (round.closed) return resultView(round);

  const stage = h('div', { class: 'stage' });
  addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector('dialog')) return;
    stage.querySelectorAll('button[name=option]')[Number(event.key) - 1]?.dispatchEvent(new MouseEvent('click'));
  }, { signal });
  await askNext(stage, id);
  return { title: `${words(round.mode)} round`, content: stage };
}

/**
 * @param {HTMLElement} stage
 * @param {string} id
 */
async function askNext(stage, id) {
  const round = (await requestAsPlayer(NEXT, { round: id })).nextQuestion.round;
  const question = round.openQuestion;
  if (!question) return refresh();
  const options = question.options.map((text, i) =>
    h('button', { class: 'option', name: 'option', value: i, 'aria-keyshortcuts': i + 1 }, optionLabel(text, i)));

  show(stage, round, question,
    step(async ({ option }) => {
      const input = { round: id, number: question.number, option: Number(option) };
      reveal(stage, (await requestAsPlayer(ANSWER, { input })).answerQuestion.round);
    }, h('div', { class: 'options' }, options)),
    step(async () => {
      if (!(await confirmed('End this round?', 'Your answers stand, and the question on show is marked wrong.', 'End it'))) return;
      await requestAsPlayer(CLOSE, { round: id });
      await refresh();
    }, h('button', { class: 'button quiet' }, 'End round')));
  stage.querySelector('h1')?.focus();
}

/**
 * Shows how the last answer went. The next question's clock waits until the player asks for it.
 * @param {HTMLElement} stage
 * @param {Round} round
 */
function reveal(stage, round) {
  const answer = round.answers[round.answers.length - 1];
  const onward = h('button', { class: 'button primary', 'aria-describedby': 'verdict' }, round.closed ? 'See the result' : 'Next question');
  show(stage, round, answer.question,
    h('div', { class: 'options' }, answer.question.options.map((text, i) => judgedOption(answer, text, i))),
    h('div', { class: 'verdict' },
      h('p', { id: 'verdict' }, h('strong', { class: answer.correct ? 'up' : 'down' }, answer.correct ? 'Right.' : 'Wrong.'), ' ', notCountedNote(answer)),
      step(() => (round.closed ? refresh() : askNext(stage, round.id)), onward)),
    reportForm(round.id, answer.question.number));
  onward.focus();
}

/**
 * A form for one move in the round. A conflict means that the round went on
 * elsewhere, in another tab or by timing out, so the page catches up with it.
 * @param {(values: Record<string, string>) => Promise<void>} submit
 * @param {HTMLElement} controls
 */
function step(submit, controls) {
  return form(async (values) => {
    try {
      await submit(values);
    } catch (error) {
      if (!hasCode(error, 'CONFLICT')) throw error;
      await refresh();
    }
  }, controls);
}

/**
 * @param {HTMLElement} stage
 * @param {Round} round
 * @param {Question} question
 * @param {...HTMLElement} controls
 */
function show(stage, { mode, length, answers }, { number, prompt }, ...controls) {
  const sectors = Array.from({ length }, (_, i) => {
    const answered = answers[i] && (answers[i].correct ? 'right' : 'wrong');
    return h('span', { class: answered ?? (i + 1 === number && 'current') });
  });
  fill(stage,
    h('div', { class: 'sectors', 'aria-hidden': 'true' }, sectors),
    h('p', { class: 'eyebrow' }, `${words(mode)} · question ${number} of ${length}`),
    h('h1', { class: 'prompt', dir: 'auto', tabindex: -1, autofocus: true }, prompt),
    controls);
}

/**
 * @param {string} text
 * @param {number} index
 */
function optionLabel(text, index) {
  return [h('kbd', { 'aria-hidden': 'true' }, index + 1), userText(text)];
}

/**
 * @param {Answer} answer
 * @param {string} text
 * @param {number} index
 */
function judgedOption({ chosenOption, correctOption }, text, index) {
  if (index === correctOption) return h('div', { class: 'option right' }, optionLabel(text, index), spoken(' (the right answer)'));
  if (index === chosenOption) return h('div', { class: 'option wrong' }, optionLabel(text, index), spoken(' (your answer)'));
  return h('div', { class: 'option passed' }, optionLabel(text, index));
}

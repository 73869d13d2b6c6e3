// One question: how it is answered, what players say of it, and how to put it right.

import { h, userText } from '../ui/dom.js';
import { moment, percent, words } from '../ui/format.js';
import { hero, hint, noticePage, panel } from '../ui/layout.js';
import { table } from '../ui/table.js';
import { action, actions, edits } from './action.js';
import { correctionAction, correctionsPanel } from './corrections.js';
import { check, choiceField, group, linesField, textField } from './fields.js';
import { send } from './key.js';
import { link } from './links.js';
import { PAGE, listing } from './list.js';
import { facts, marks } from './marks.js';
import { QUESTION, questionMarks } from './questions.js';

/** @import { Data } from '../api/types.js' */

/** @typedef {NonNullable<Data<typeof ONE_QUESTION>['question']>} Question */

const ONE_QUESTION = /* GraphQL */ `
  query StaffOneQuestion($id: ID!) {
    question(id: $id) { ...StaffQuestion options correctOption optionShares suspectedOption explanation fact chapter estimate difficulty }
  } ${QUESTION}`;

const REPORTS = /* GraphQL */ `
  query StaffReports($id: ID!, $after: String) {
    question(id: $id) { reports(after: $after) { nodes { note reportedAt playerId } pageInfo { ...StaffPage } } }
  } ${PAGE}`;

const EDIT = /* GraphQL */ `mutation StaffEdit($edit: EditQuestionInput!, $reason: String) { editQuestions(edits: [$edit], reason: $reason) { __typename } }`;
const DISMISS = /* GraphQL */ `mutation StaffDismiss($question: ID!, $reason: String) { dismissReports(question: $question, reason: $reason) { __typename } }`;
const VOID = /* GraphQL */ `
  mutation StaffVoidQuestion($correction: CorrectionInput!, $question: ID!) { voidQuestion(correction: $correction, question: $question) { __typename } }`;

const MAX_OPTIONS = 8;
const ESTIMATES = { EASY: 'Easy', MEDIUM: 'Medium', HARD: 'Hard' };
const EARLIER_ANSWERS = { '': 'Ask me if in doubt', KEEP: 'Stand: only the wording changes', VOID: 'Are void: the key was wrong' };

/** @type {import('../router.js').Page} */
export async function questionPage({ id }) {
  const { question } = await send(ONE_QUESTION, { id });
  if (!question) return noticePage('No such question', 'No question has this id.');
  return {
    title: `Question ${id}`,
    content: [
      hero({ eyebrow: 'Question', title: h('bdi', { class: 'wording' }, question.prompt), detail: questionMarks(question) }),
      optionsPanel(question),
      panel('Details', facts([
        ['Id', userText(id)],
        ['Explanation', question.explanation && userText(question.explanation)],
        ['Marque', question.marque && userText(question.marque.name)],
        ['Chapter', question.chapter && userText(question.chapter)],
        ['Fact', question.fact !== id && userText(question.fact)],
        ['Estimate', words(question.estimate)],
        ['Learned difficulty', question.difficulty.toFixed(2)],
        ['Answers', question.answerCount],
        ['Right', question.correctRate !== null && percent(question.correctRate)],
      ])),
      panel('Reports',
        listing(async (after) => (await send(REPORTS, { id, after })).question?.reports, [
          { title: 'Note', kind: 'main', cell: ({ note }) => (note ? userText(note) : h('em', {}, 'No note')) },
          { title: 'Player', cell: ({ playerId }) => link('players', playerId, h('code', {}, playerId)) },
          { title: 'When', cell: ({ reportedAt }) => moment(reportedAt) },
        ], 'No report is waiting.'),
        question.reportCount > 0 && actions(action({
          label: 'Dismiss reports', needs: DISMISS, title: 'Dismiss the reports', weight: 'harmless', confirm: 'Dismiss', done: 'The reports are dismissed.',
          consequence: 'They leave the list, and the question stays as it is.',
          run: ({ reason }) => send(DISMISS, { question: id, reason }),
        }))),
      correctionsPanel('Corrections', { question: id }, 'It has never been voided.'),
    ],
  };
}

/** @param {Question} question */
function optionsPanel(question) {
  const { id, options, optionShares, correctOption, suspectedOption, voided } = question;
  return panel('Options',
    table([
      {
        title: 'Option',
        kind: 'main',
        cell: (i) => [
          userText(options[i]), ' ', marks([i === correctOption, 'Marked right', 'good'], [i === suspectedOption, 'Strong players choose this', 'due']),
          h('span', { class: 'meter', '--share': optionShares[i] ?? 0 }),
        ],
      },
      { title: 'Chosen', kind: 'number', cell: (i) => percent(optionShares[i] ?? 0) },
    ], [...options.keys()]),
    question.suspect && hint('If the wrong option is marked right, edit the question and mark the right one. Its players get back what the wrong key cost them.'),
    voided && hint('To ask it again, edit its prompt, its options or the right option, and take it out of retirement.'),
    actions(edit(question), !voided && correctionAction(VOID, {
      label: 'Void', title: 'Void this question', consequence: 'It is retired, and its players are rated as if no answer to it had counted.',
      subject: () => ({ question: id }),
    })));
}

/** @param {Question} question */
function edit(question) {
  const { id, options, correctOption } = question;
  const rows = [...Array(Math.min(options.length + 1, MAX_OPTIONS)).keys()];
  return action({
    label: 'Edit', needs: EDIT, title: 'Edit this question', weight: 'harmless', confirm: 'Save', done: 'The question is saved.',
    consequence: 'Marking another option as right voids the answers given so far. If you reword the right answer, say whether they stand.',
    fields: () => [
      linesField('Prompt', 'prompt', question.prompt, { required: true }),
      group('Options, with the right one marked', rows.map((i) => h('div', { class: 'check' },
        h('input', { type: 'radio', name: 'correctOption', value: i, checked: i === correctOption, 'aria-label': `Option ${i + 1} is right` }),
        h('textarea', { name: `option${i}`, dir: 'auto', rows: 1, placeholder: 'Left empty, it is no option', 'aria-label': `Text of option ${i + 1}` }, options[i])))),
      choiceField('The answers given so far', 'earlierAnswers', '', EARLIER_ANSWERS),
      linesField('Explanation, shown after the answer', 'explanation', question.explanation),
      group(null, choiceField('Estimate', 'estimate', question.estimate, ESTIMATES), textField('Marque', 'marque', question.marque?.name)),
      group(null, textField('Chapter', 'chapter', question.chapter), textField('Fact', 'fact', question.fact)),
      check('Verified', 'verified', question.verified), check('Retired', 'retired', question.retired),
    ],
    run(values, _, touched) {
      const filled = rows.filter((i) => values[`option${i}`]);
      // The options and the mark go together, since either means nothing without the other.
      const answers = { options: filled.map((i) => values[`option${i}`]), correctOption: filled.indexOf(Number(values.correctOption)) };
      if (answers.correctOption < 0) throw new Error('the option that is marked right is empty');
      const changes = {
        ...(touched('correctOption', ...rows.map((i) => `option${i}`)) && answers),
        ...edits(touched, {
          prompt: values.prompt, explanation: values.explanation || null, estimate: /** @type {Question['estimate']} */ (values.estimate),
          fact: values.fact || null, marque: values.marque || null, chapter: values.chapter || null, verified: 'verified' in values, retired: 'retired' in values,
        }),
      };
      if (Object.keys(changes).length === 0) throw new Error('nothing has been changed');
      const earlierAnswers = /** @type {'KEEP' | 'VOID' | ''} */ (values.earlierAnswers) || undefined;
      return send(EDIT, { edit: { id, ...changes, earlierAnswers }, reason: values.reason });
    },
  });
}

// Reporting a question that the player has answered.

import { h } from '../ui/dom.js';
import { field, form, textInput } from '../ui/form.js';

const REPORT = /* GraphQL */ `mutation ReportQuestion($input: ReportQuestionInput!) { reportQuestion(input: $input) { __typename } }`;

/**
 * A form that stays folded until the player asks for it.
 * @param {import('../account/session.js').Session} session
 * @param {string} round
 * @param {number} number The question's number in the round.
 */
export function reportForm(session, round, number) {
  const controls = [
    field('What is wrong with it? (optional)', textInput({ name: 'note', maxlength: 500, spellcheck: 'true' })),
    h('button', { class: 'button' }, 'Send report'),
  ];
  const summary = h('summary', {}, 'Report this question');
  return h('details', { class: 'report' }, summary, form(async ({ note }) => {
    await session.request(REPORT, { input: { round, number, note } });
    for (const control of controls) control.remove();
    summary.focus();
    return 'Thank you. The quiz’s editors will see your report.';
  }, controls));
}

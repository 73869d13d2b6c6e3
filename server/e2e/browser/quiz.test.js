import assert from 'node:assert/strict';
import { test } from 'node:test';
import { press, sees, visit } from './browser.js';
import { addQuestions, api, control, numbered, register, tokenOf } from './studio.js';

await addQuestions(numbered('Question', 3), ['Yes', 'No', 'Maybe', 'Never']);

async function answerByKey(page, number, text) {
  await sees(page, `question ${number} of 3`);
  await control('let-time-pass');
  await page.keyboard.press(await page.getByRole('button', { name: text, exact: true }).locator('kbd').textContent());
  await sees(page, text === 'Yes' ? 'Right.' : 'Wrong.');
  assert.equal(await page.locator('.option.right bdi').textContent(), 'Yes');
  await page.keyboard.press('Enter');
}

test('a guest plays a round by keyboard, sees the rating move, and keeps it as an account', async (t) => {
  const page = await visit(t, '/#/play');
  await press(page, 'Play as a guest');
  await press(page, 'Start practice');
  await answerByKey(page, 1, 'Yes');
  await sees(page, 'question 2 of 3');
  await page.reload();
  await answerByKey(page, 2, 'Never');
  await answerByKey(page, 3, 'Yes');

  // By the published formula, right, wrong and right on medium questions take 1500 to 1516.7.
  await sees(page, '2 of 3 right');
  assert.deepEqual(await page.locator('.pit-board dd').allTextContents(), ['2/3', '+16.7', '1516.7']);

  await page.getByRole('link', { name: 'Play again' }).click();
  await page.getByLabel('Pseudonym').fill('Newcomer');
  await page.getByLabel('I am at least 16').check();
  await press(page, 'Create account');
  await sees(page, 'Newcomer');
  const { account } = await api('{ account(pseudonym: "Newcomer") { guest quiz { answerCount } } }');
  assert.deepEqual(account, { guest: false, quiz: { answerCount: 3 } });
});

test('ending the daily early marks the open question wrong, and the day keeps that result', async (t) => {
  const [player] = await register(['Quitter']);
  const page = await visit(t, '/#/play', { token: await tokenOf(player) });
  await press(page, 'Start the daily');
  await press(page, 'End round');
  await press(page, 'End it');
  await sees(page, 'left open');

  await page.getByRole('link', { name: 'Play again' }).click();
  await page.getByRole('link', { name: 'See today’s result' }).click();
  await sees(page, '0 of 3 right');
});

test('a player reports a question from the verdict, and plays on', async (t) => {
  const [player] = await register(['Pedant']);
  const page = await visit(t, '/#/play', { token: await tokenOf(player) });
  await press(page, 'Start practice');
  await press(page, 'Never');
  await sees(page, 'Wrong.');
  const prompt = await page.locator('.prompt').textContent();
  await page.getByText('Report this question').click();
  await page.getByLabel('What is wrong with it?').pressSequentially('<b>2</b> are right');
  await press(page, 'Send report');
  await sees(page, 'Thank you.');

  const { questions } = await api('{ questions(reported: true) { nodes { prompt reports { nodes { note } } } } }');
  assert.deepEqual(questions.nodes, [{ prompt, reports: { nodes: [{ note: '<b>2</b> are right' }] } }]);
  await press(page, 'Next question');
  await sees(page, 'question 2 of 3');
});

// The quiz on a phone: challenges, the daily as a habit, and the other modes.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { PHONE, press, sees, tokenIn, visit } from './browser.js';
import { assertLayoutHolds } from './layout.js';
import { addQuestions, api, control, hide, holderOf, numbered, recordRightAnswers, register, tokenOf } from './studio.js';

const OPTIONS = ['4', '6', '8', '12'];
const [RIGHT, WRONG] = OPTIONS;
const engines = await addQuestions(numbered('Cylinders', 2), OPTIONS, 'Lotus', { chapter: 'Engines', explanation: 'It has <b>four</b>.' });

async function phoneOf(t, name) {
  const [id] = await register([name]);
  return [await visit(t, '/#/play', { token: await tokenOf(id), ...PHONE }), id];
}

/** Plays a whole round, and waits for its result. */
async function play(page, ...choices) {
  for (const [i, choice] of choices.entries()) {
    await sees(page, `question ${i + 1} of ${choices.length}`);
    await control('let-time-pass');
    await press(page, choice);
    await sees(page, 'It has <b>four</b>.');
    await page.getByRole('button', { name: /^(Next question|See the result)$/ }).press('Enter');
  }
  await page.getByRole('heading', { name: `${choices.filter((choice) => choice === RIGHT).length} of ${choices.length} right` }).waitFor();
}

async function share(page) {
  await press(page, 'Challenge a friend');
  return (await page.locator('.message').textContent()).split(/\n| (?=http)/);
}

const result = (page, text) => page.locator('.results li', { hasText: text });
const follow = (page, name) => page.getByRole('link', { name, exact: true }).click();

test('a link takes a friend through a challenge once, and the challenger watches', async (t) => {
  const [ada, adaId] = await phoneOf(t, 'Ada');
  await press(ada, 'Start practice');
  await sees(ada, 'question 1 of 2');
  assert.equal(await ada.getByRole('navigation').count(), 0);
  await play(ada, RIGHT, WRONG);
  const [headline, grid, , link] = await share(ada);
  assert.deepEqual([headline, grid], ['Pitboard practice: 1/2', '🟩⬛']);
  await follow(ada, 'See who plays');

  const friend = await visit(t, link, PHONE);
  await sees(friend, 'A challenge from Ada');
  await sees(friend, 'Beat 1 of 2');
  assert.doesNotMatch(await friend.locator('main').textContent(), /Cylinders/);
  await press(friend, 'Take the challenge');
  await play(friend, RIGHT, RIGHT);
  await result(ada, /^Player 2\s*2\/2/).waitFor();
  await result(ada, /^Ada \(you\) challenger/).waitFor();
  await result(friend, /^Player 2 \(you\)/).waitFor();

  await friend.getByRole('region', { name: 'Keep your progress' }).getByLabel('Pseudonym').fill('Bea');
  await friend.getByLabel('I am at least 16').check();
  await press(friend, 'Create account');
  await press(friend, 'I have kept it');
  await result(ada, /Bea.*2\/2/).waitFor();
  await hide(adaId);
  await result(friend, /Player 1 challenger.*1\/2/).waitFor();
  await friend.goto(link);
  await sees(friend, 'You got 2.');
  assert.equal(await friend.getByRole('button', { name: 'Take the challenge' }).count(), 0);
  await assertLayoutHolds(friend);
});

test('a shared daily is the friend’s own, and a streak grows over midnight', async (t) => {
  const [[cam], [dee]] = [await phoneOf(t, 'Cam'), await phoneOf(t, 'Dee')];
  await press(cam, 'Start the daily');
  await play(cam, WRONG, WRONG);
  await dee.goto((await share(cam)).at(-1));
  await sees(dee, 'you play your own');
  await press(dee, 'Take the challenge');
  await play(dee, RIGHT, WRONG);
  await sees(dee, 'You are P1 of 2 players.');
  assert.notEqual(await dee.locator('.pit-board dd').nth(1).textContent(), '0.0');
  await assertLayoutHolds(dee);

  await follow(cam, 'Play again');
  await sees(cam, 'You are P2 of 2 players.');
  const streak = (days) => cam.getByRole('region', { name: 'Daily' }).getByText(new RegExp(`^Streak${days}$`)).waitFor();
  await streak('1 day');
  await sees(cam, /^Next in11:[45]\d:\d\d$/); // The league's clock is just past noon, whatever the browser's says.
  await control('let-a-day-pass');
  await sees(cam, 'You have seen all its facts before');
  await press(cam, 'Start the daily');
  await play(cam, RIGHT, RIGHT);
  await follow(cam, 'Play again');
  await streak('2 days');
  await cam.getByRole('region', { name: 'Past days' }).getByRole('link', { name: '0/2' }).waitFor();
  await assertLayoutHolds(cam);
});

test('a player goes through the archive, a chapter and a custom round, reports from the result, and downloads it all', async (t) => {
  const [page] = await phoneOf(t, 'Eli');
  await page.getByRole('region', { name: 'Past days' }).getByRole('button').first().click();
  await play(page, RIGHT, WRONG);
  await page.getByText('Report this question').last().click();
  await press(page, 'Send report');
  await sees(page, 'Thank you.');
  await press(page, 'Play these again');
  await play(page, RIGHT, RIGHT);
  await follow(page, 'Play again');
  await page.getByLabel('Chapter').selectOption('Engines');
  await press(page, 'Start the chapter');
  await play(page, WRONG, WRONG);
  await follow(page, 'Play again');
  await page.getByText('Make a custom round').click();
  await page.getByLabel('Questions', { exact: true }).fill('1');
  await press(page, 'Start custom');
  await play(page, RIGHT);

  await press(page, 'Menu');
  await follow(page, 'Settings');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download my data')]);
  const { rounds, question_reports: reports } = JSON.parse(await readFile(await download.path(), 'utf8'));
  assert.deepEqual([rounds.map(({ mode }) => mode).sort(), reports.length], [['ARCHIVE', 'CUSTOM', 'ROAD_BOOK', 'SHARED'], 1]);
});

test('the daily says how few of its answers can count, and an error or a sign-out in a round is in sight', async (t) => {
  const [page, id] = await phoneOf(t, 'Fay');
  await recordRightAnswers(id, engines.slice(0, 1));
  await page.reload();
  await sees(page, 'Only 1 of its 2 answers can count');
  await press(page, 'Start the daily');
  await sees(page, 'question 1 of 2');
  assert.equal(await page.getByRole('banner').getByRole('button').count(), 0);
  await page.getByRole('button', { name: RIGHT, exact: true }).hover();
  assert.equal(await page.locator('.option').evaluateAll((all) => new Set(all.map((option) => getComputedStyle(option).borderColor)).size), 1);

  await page.setViewportSize({ width: 360, height: 400 });
  await page.route('**/graphql', (route) => route.abort(), { times: 1 });
  await press(page, RIGHT);
  const error = await page.getByText('No reply came').boundingBox();
  assert.ok(error.y > 0 && error.y + error.height <= 400, `the error is at ${error.y}`);

  await api('mutation ($id: ID!) { revokeTokens(player: $id) { __typename } }', { id });
  await page.keyboard.press('a');
  await sees(page, 'You are signed out');
  await page.getByLabel('Sign-in key').fill(await tokenOf(id));
  await press(page, 'Sign in');
  await sees(page, 'question 1 of 2');
});

test('a guest who has played is asked before signing in, and what they saw goes along', async (t) => {
  const [owner] = await register(['Gus']);
  const page = await visit(t, '/#/play', PHONE);
  await press(page, 'Play as a guest');
  await press(page, 'Start the daily');
  await play(page, RIGHT, RIGHT);
  await follow(page, 'Play again');
  await page.getByLabel('Sign-in key').fill(await tokenOf(owner));
  await press(page, 'Sign in');
  await press(page, 'Cancel');
  assert.equal((await holderOf(await tokenIn(page))).guest, true);
  await press(page, 'Sign in');
  await press(page, 'Sign in anyway');
  await sees(page, 'You have seen all its facts before');
  await page.locator('.eyebrow', { hasText: 'Gus' }).waitFor();
});

test('the hundredth answer is marked, and a player without a place is told the true reason', async (t) => {
  const [page, id] = await phoneOf(t, 'Hal');
  const others = await addQuestions(numbered('Other', 102), OPTIONS, 'Aston Martin Lagonda Limited');
  await recordRightAnswers(id, others.slice(0, 98));
  await page.reload();
  await page.getByRole('region', { name: 'Practice' }).getByLabel('Marque').selectOption('Lotus');
  await press(page, 'Start practice');
  await play(page, RIGHT, RIGHT);
  await sees(page, 'You have earned a tier');
  await assertLayoutHolds(page);

  await follow(page, 'Play again');
  assert.ok(await page.locator('.own-marques .scroller').evaluate((table) => table.scrollWidth <= table.clientWidth), 'the marques’ figures are clipped');
  await control('stop-redis');
  while ((await api('{ league { boardsAvailable } }')).league.boardsAvailable) await setTimeout(50);
  await page.reload();
  await sees(page, 'The boards are unavailable');
  await control('start-redis');

  const rounds = [98, 100].map((from) => ({
    id: `rushed-${from}`, player: id, mode: 'PRACTICE', answers: others.slice(from, from + 2).map((question) => ({ question, correct: true, elapsedMs: 1 })),
  }));
  await api('mutation ($rounds: [RecordRoundInput!]!) { recordRounds(rounds: $rounds) { __typename } }', { rounds });
  await page.reload();
  await sees(page, 'until a moderator has looked');
});

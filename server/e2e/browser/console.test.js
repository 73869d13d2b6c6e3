// A day in the back office. The tests share one league, and the last ones read what the first ones did.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { loseReply, press, row, sees, visit } from './browser.js';
import { assertLayoutHolds } from './layout.js';
import { answer, cells, createKey, follow, loaded, openConsole, plantRing, plantWrongKey, recordRounds, signIn, turnTo } from './staff.js';
import { addQuestions, api, control, numbered, race, register, settledPilots, tokenOf } from './studio.js';

const MARKUP = '<img src=x onerror=a()>&amp;';
const PROMPT = `Who founded Lotus? ${MARKUP}`;

const marta = await createKey('Marta', ['MODERATION']);
const quentin = await createKey('Quentin', ['QUESTIONS']);
const owner = { secret: process.env.PITBOARD_SERVICE_KEY };

const sections = (page) => page.locator('.masthead nav a').allTextContents();
const tally = (page, label) => page.locator('.tally', { hasText: label }).locator('.due').textContent();

async function assertPlain(page) {
  await loaded(page);
  await sees(page, MARKUP);
  assert.equal(await page.locator('main img').count(), 0);
  await assertLayoutHolds(page);
}

test('a moderator finds a player from part of a name, and renames them for good', async (t) => {
  const [rude] = await register(['Señor Rudeword', ...numbered('Bystander', 30)], { club: MARKUP });
  const page = await openConsole(t, marta);
  await turnTo(page, 'players');
  assert.equal((await cells(page, 'Accounts')).length, 25);
  await press(page, 'Show more');
  await page.locator('tbody tr').nth(30).waitFor();

  await page.getByLabel('Part of a name').fill('NOR rude');
  await page.keyboard.press('Enter');
  await page.locator('tbody tr:only-child').waitFor();
  await follow(page, 'Señor Rudeword');
  await press(page, 'Rename');
  await answer(page, { Pseudonym: 'Polite Pilot', Reason: '  ' }, 'Rename');
  assert.equal(await page.locator('dialog input:invalid').getAttribute('name'), 'reason');
  await answer(page, { Pseudonym: 'Bystander 1', Reason: 'an insult' }, 'Rename');
  await page.locator('dialog [name="pseudonym"][aria-invalid]:focus').waitFor();
  await page.getByLabel('Lock the profile').check();
  await answer(page, { Pseudonym: 'Polite Pilot' }, 'Rename');
  await page.getByRole('heading', { name: 'Polite Pilot' }).waitFor();
  await assertPlain(page);

  const respelling = api('mutation { updateProfile(input: {pseudonym: "Señor Rudewords"}) { __typename } }', {}, await tokenOf(rude));
  await assert.rejects(respelling, ({ actual }) => actual[0].extensions.code === 'FORBIDDEN');
});

test('a suspected ring leads to a preview, a strike and the repaired board', async (t) => {
  const champion = await plantRing('Kingpin');
  await settledPilots(['Honest Ada', 'Honest Ben']);
  const rating = async () => (await api(`{ account(id: "${champion}") { pilot { rating } } }`)).account.pilot?.rating;
  const inflated = await rating();
  const board = await visit(t, '/');
  await row(board, 'Kingpin', 1).waitFor();

  const page = await openConsole(t, marta);
  assert.equal(await tally(page, 'Suspected rings'), '1');
  await page.goto(`/console#/players/${champion}`);
  await follow(page.getByRole('region', { name: 'Known against them' }), 'a suspected ring');
  await page.getByRole('heading', { name: 'Suspected rings' }).waitFor();
  await press(page.locator('tr', { hasText: 'Kingpin' }), 'Strike');
  await answer(page, { Reason: 'traded wins' }, 'Preview');
  await sees(page, 'This is a preview');
  assert.deepEqual((await cells(page, 'Moves')).find(([name]) => name === 'Kingpin').slice(1, 3), [inflated.toFixed(1), '1500.0']);
  assert.equal(await rating(), inflated);

  await page.reload();
  await page.getByRole('button', { name: 'Apply' }).dblclick();
  await sees(page, 'It is applied');
  await row(board, 'Kingpin').waitFor({ state: 'detached' });
  await follow(page, 'See the board');
  await row(page, 'Honest Ada').waitFor();
  assert.equal(await row(page, 'Kingpin').count(), 0);
});

test('a race that was left open is cancelled by keyboard', async (t) => {
  const entries = (await register(['Stuck Sam', 'Stuck Sue'])).map((player) => ({ player }));
  await api('mutation ($input: OpenRaceInput!) { openRace(input: $input) { __typename } }', { input: { id: 'heat/7?#', track: MARKUP, entries } });
  await control('let-hours-pass');
  const page = await openConsole(t, marta);
  assert.equal(await tally(page, 'Races open for over an hour'), '1');
  await follow(page, 'Races open for over an hour');
  await sees(page, 'Open for 2 hours');
  await assertPlain(page);
  await follow(page, 'heat/7?#');
  await page.getByRole('heading', { name: 'heat/7?#' }).waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.keyboard.type('the server crashed\n');
  await sees(page, 'The race is cancelled.');
  assert.equal((await api('{ race(id: "heat/7?#") { status } }')).race.status, 'CANCELLED');
});

test('a question with a wrong key is found and voided, and its players are refunded', async (t) => {
  const [expert] = await plantWrongKey(PROMPT, ['Enzo Ferrari', 'Colin Chapman']);
  const history = async () => (await api(`{ account(id: "${expert}") { ratingHistory(discipline: QUIZ) { nodes { before after } } } }`)).account.ratingHistory.nodes;
  const [loss] = await history();

  const page = await openConsole(t, quentin);
  await follow(page, 'Suspect questions');
  await follow(page, PROMPT);
  await sees(page, 'Strong players choose this');
  assert.deepEqual(await cells(page, 'Options'), [['Enzo Ferrari Marked right', '0%'], ['Colin Chapman Strong players choose this', '100%']]);
  await assertPlain(page);
  await press(page, 'Void');
  await answer(page, { Reason: 'the key is wrong' }, 'Preview');
  await press(page, 'Apply');
  await sees(page, 'It is applied, and moved 5 ratings.');
  assert.ok(loss.after < loss.before);
  const refund = (await cells(page, 'Moves')).find(([, before]) => before === loss.after.toFixed(1));
  assert.deepEqual(refund.slice(0, 3), ['A player', loss.after.toFixed(1), loss.before.toFixed(1)]); // An editor's key reads no account.
  assert.equal((await history())[0].after.toFixed(1), loss.before.toFixed(1));

  await page.goBack();
  await press(page, 'Edit');
  await page.getByLabel('Retired').uncheck();
  const sent = page.waitForRequest((request) => request.postData()?.includes('editQuestions'));
  await answer(page, { 'Text of option 1': 'Colin Chapman', 'Text of option 2': 'Enzo Ferrari' }, 'Save');
  assert.deepEqual(Object.keys((await sent).postDataJSON().variables.edit), ['id', 'options', 'correctOption', 'retired']);
  await sees(page, 'Colin Chapman Marked right');

  await press(page, 'Edit');
  await answer(page, { 'Text of option 1': 'A. C. B. Chapman', 'Text of option 3': 'Ettore Bugatti' }, 'Save');
  await sees(page, /would change from "Colin Chapman" to "A. C. B. Chapman"; say whether their answers stand.*the key was wrong\.$/);
  await page.getByLabel('The answers given so far').selectOption('KEEP');
  await answer(page, {}, 'Save');
  await sees(page, 'A. C. B. Chapman Marked right');
  await press(page, 'Edit');
  await page.getByLabel('Option 3 is right').check();
  await answer(page, { 'Text of option 2': '' }, 'Save');
  await sees(page, 'Ettore Bugatti Marked right');
  assert.equal((await cells(page, 'Options')).length, 2);
});

test('an editor explains a question and schedules it, and a moderator strikes a player’s rounds', async (t) => {
  const [question] = await addQuestions(['Who built the Stratos?'], ['Lancia', 'Fiat']);
  const page = await openConsole(t, quentin);
  await page.goto(`/console#/questions/${question}`);
  await press(page, 'Edit');
  await answer(page, { Explanation: `Bertone drew it. ${MARKUP}` }, 'Save');
  await sees(page.getByRole('region', { name: 'Details' }), `Bertone drew it. ${MARKUP}`);
  await page.goto('/console#/dailies?from=2026-05-31');
  const june = page.locator('tr', { hasText: 'Mon 1 Jun 2026' });
  await press(june, 'Schedule');
  await answer(page, { 'ids, one on each line': 'nonesuch' }, 'Save');
  await sees(page, /^No question has the id "nonesuch"\.$/);
  await answer(page, { 'ids, one on each line': question }, 'Save');
  await press(june, 'Change');
  assert.equal(await page.getByLabel('ids, one on each line').inputValue(), question);
  assert.deepEqual((await api('{ daily(day: "2026-06-01") { scoreCounts } }')).daily.scoreCounts, [0, 0]);

  const [player] = await register(['Crib']);
  await recordRounds([{ player, answers: [{ question, correct: true }] }]);
  const desk = await openConsole(t, marta);
  await desk.goto(`/console#/players/${player}`);
  await press(desk, 'Strike rounds');
  await answer(desk, { Reason: 'had the answers' }, 'Preview');
  await press(desk, 'Apply');
  await sees(desk, 'It is applied, and moved 1 rating.');
  await sees(desk, 'Strike Crib in the quiz');
});

test('the log says who did each and why, and an import is one entry', async (t) => {
  const namesake = await createKey('Marta', ['MODERATION']);
  const [player] = await register(['Banned']);
  for (const excluded of [true, false]) await api(`mutation { setExcluded(player: "${player}", excluded: ${excluded}) { __typename } }`, {}, namesake.secret);
  const [first, second, editor] = [['Marta', marta], ['Marta', namesake], ['Quentin', quentin]].map(([name, { id }]) => `${name} (${id.slice(0, 6)})`);

  const page = await openConsole(t, owner);
  const entries = async () => (await cells(page, 'Newest first')).map(([what]) => what);
  await turnTo(page, 'log');
  const all = await entries();
  for (const beginning of [
    `${first} changed the profile of Polite Pilot.“an insult”Pseudonym: Señor Rudeword → Polite Pilot`,
    `${first} struck Kingpin.“traded wins”`,
    `${first} cancelled race heat/7?#.“the server crashed”`,
    `${editor} voided question `,
    'settings imported 101 questions.',
  ]) assert.equal(all.filter((entry) => entry.startsWith(beginning)).length, 1, `${beginning} in\n${all.join('\n')}`);

  await follow(page, second);
  await page.getByText('struck Kingpin').waitFor({ state: 'detached' });
  assert.deepEqual(await entries(), [`${second} lifted the exclusion of Banned.`, `${second} excluded Banned with no end.`]);
  await page.getByRole('combobox', { name: 'Key' }).selectOption(first);
  await page.getByLabel('Action').selectOption('Races cancelled');
  await press(page, 'Show');
  await page.locator('tbody tr:only-child', { hasText: 'cancelled race' }).waitFor();
  await page.getByLabel('Before').fill('2026-01-01T00:00');
  await press(page, 'Show');
  await sees(page, 'No entry matches.');
});

test('a key sees only the pages and the buttons of its scopes', async (t) => {
  const page = await openConsole(t, quentin);
  assert.deepEqual(await sections(page), ['questions', 'dailies', 'corrections']);
  await page.goto('/console#/keys');
  await sees(page, 'Not for this key');

  await press(page, 'Sign out');
  await signIn(page, (await createKey('Dashboard', ['READ'])).secret);
  await turnTo(page, 'players');
  assert.deepEqual(await sections(page), ['players', 'races', 'contests', 'reviews', 'rings', 'questions', 'dailies', 'corrections', 'log']);
  await follow(page, 'Bystander 1');
  await sees(page, 'This player has entered no race.');
  await loaded(page);
  assert.deepEqual(await page.locator('main button').allTextContents(), []);
});

test('a new key is shown once, stays in its tab, and is signed out with the cause', async (t) => {
  const admin = await openConsole(t, owner);
  await turnTo(admin, 'keys');
  await press(admin, 'Create a key');
  await admin.getByLabel('Moderation').check();
  await admin.getByLabel('Name', { exact: true }).fill('Temp');
  await loseReply(admin, 'StaffCreateKey');
  await press(admin, 'Create');
  await admin.locator('dialog form:not([aria-busy])').waitFor();
  await admin.getByRole('button', { name: 'Create', exact: true }).evaluate((button) => [button.click(), button.click()]);
  const secret = await admin.locator('.secret').textContent();
  for (let i = 0; i < 2; i++) {
    await admin.keyboard.press('Escape');
    await admin.locator('dialog[open] .secret').waitFor();
  }
  await press(admin, 'Done');
  await admin.locator('.secret').waitFor({ state: 'detached' });
  assert.equal((await api('{ keys { name } }')).keys.filter(({ name }) => name === 'Temp').length, 1);

  const token = await tokenOf((await register(['Off Duty']))[0]);
  const page = await visit(t, '/console', { token });
  await signIn(page, token);
  await sees(page, 'This is a player’s sign-in key');
  await signIn(page, secret);
  await sees(page, 'Waiting for a person');
  assert.deepEqual(await page.evaluate(() => ({ ...localStorage })), { 'pitboard.token': token });

  await press(admin.locator('tr', { hasText: 'Temp' }), 'Revoke');
  await answer(admin, { Reason: 'left the studio' }, 'Revoke');
  await sees(admin, 'The key is revoked.');
  await page.reload();
  await sees(page, 'Your key has been revoked.');
  assert.ok(!(await page.evaluate(() => JSON.stringify(sessionStorage))).includes(secret));

  const { now } = (await api('{ health { now } }')).health;
  await signIn(page, (await createKey('Brief', ['READ'], new Date(Date.parse(now) + 1000))).secret);
  await sees(page, 'Waiting for a person');
  await control('let-time-pass');
  await page.reload();
  await sees(page, 'Your key expired on');
});

test('a race is amended, and the amendment reverted', async (t) => {
  const { id } = (await race(await register(['Photo', 'Finish']))).recordRaces.races[0];
  const positions = async () => (await api(`{ race(id: "${id}") { entries { position } } }`)).race.entries.map(({ position }) => position);
  const page = await openConsole(t, marta);
  await page.goto('/console#/races?player=Photo&against=Finish');
  await follow(page, id);
  await press(page, 'Amend');
  await page.getByRole('group', { name: 'Photo' }).getByLabel('Outcome').selectOption('DSQ');
  await page.getByRole('group', { name: 'Finish' }).getByLabel('Position').fill('1');
  await answer(page, { Reason: 'cut a corner' }, 'Preview');
  await press(page, 'Apply');
  await press(page, 'Revert');
  assert.deepEqual(await positions(), [null, 1]);
  await answer(page, { Reason: 'won on appeal' }, 'Preview');
  await press(page, 'Apply');
  await sees(page, 'It is applied');
  assert.deepEqual(await positions(), [1, 2]);
});

test('an amendment passes over a struck entry, and undoes no other', async (t) => {
  const players = await register(['Cheat', 'Honest', 'Tardy']);
  const { id } = (await race(players)).recordRaces.races[0];
  const correct = async (name, mutation, subject) => {
    await api(`mutation { ${mutation}(correction: {id: "${name}", reason: "a test"}, ${subject}) { __typename } }`);
    while ((await api(`{ correction(id: "${name}") { status } }`)).correction.status !== 'APPLIED');
  };
  const [cheat] = (await api(`{ raceAccounts(race: "${id}") { id } }`)).raceAccounts;
  await correct('cheat', 'strikePlayer', `player: "${cheat.id}"`);
  const page = await openConsole(t, marta);
  await page.goto('/console#/races?player=Honest&against=Tardy');
  await follow(page, id);
  await press(page, 'Amend');
  await page.getByRole('group', { name: 'Honest' }).waitFor();
  assert.equal(await page.getByRole('group', { name: 'Cheat' }).count(), 0);
  await correct('other steward', 'amendRace', `race: "${id}", results: [{}, {position: 2}, {position: 1}]`);
  await answer(page, { Reason: 'too late' }, 'Preview');
  await sees(page, 'has been corrected since');
});

test('a flagged player is reviewed, excluded for a time, locked, exported and erased', async (t) => {
  const [player] = await register(['Speedy']);
  const questions = await addQuestions(numbered('Quick', 2), ['Yes', 'No']);
  await recordRounds([{ player, answers: questions.map((question) => ({ question, correct: true, elapsedMs: 20 })) }]);
  const account = async () => (await api(`{ account(id: "${player}") { excludedUntil profileLocked } }`)).account;

  const page = await openConsole(t, owner, { timezoneId: 'Asia/Tokyo' });
  await follow(page, 'Rounds to review');
  await press(page, 'Cheated');
  await answer(page, { Reason: 'a script' }, 'Exclude');
  await sees(page, 'No round is waiting.');
  await follow(page.getByRole('region', { name: 'Resolved' }), 'Speedy');
  await press(page, 'Change exclusion');
  await answer(page, { Until: '2026-06-01T09:00', Reason: 'a first offense' }, 'Exclude');
  await sees(page, 'The exclusion is in force.');
  await press(page, 'Change exclusion');
  assert.equal(await page.getByLabel('until').inputValue(), '2026-06-01T09:00');
  await answer(page, { Reason: 'as it was' }, 'Exclude');
  await press(page, 'Lock');
  await answer(page, { Reason: 'while excluded' }, 'Lock');
  await sees(page, 'The profile is locked.');
  assert.deepEqual(await account(), { excludedUntil: '2026-06-01T00:00:00Z', profileLocked: true });

  assert.deepEqual(await page.locator('main .danger').allTextContents(), ['Erase']);

  const download = page.waitForEvent('download');
  await press(page, 'Export data');
  assert.match(await readFile(await (await download).path(), 'utf8'), /"Speedy"/);

  await press(page, 'Erase');
  await page.getByLabel('cannot be undone').check();
  await answer(page, { Reason: 'they asked' }, 'Erase for good');
  await sees(page, 'The player is erased.');
  assert.equal(await account(), null);

  await page.goto('/console#/players?show=deleted');
  await follow(page, 'A deleted player');
  await press(page, 'Lift exclusion');
  await answer(page, { Reason: 'served' }, 'Lift exclusion');
  await sees(page, 'No account matches.');
});

test('the first screen tells when the boards are down, and a list that fails can be tried again', async (t) => {
  const page = await openConsole(t, marta);
  await sees(page, /^Live$/);
  await page.route('**/graphql', (route) => route.abort());
  await turnTo(page, 'corrections');
  await sees(page, 'The server cannot be reached.');
  await page.unrouteAll();
  await press(page, 'Try again');
  await sees(page, 'Strike Kingpin');

  await control('stop-redis');
  await follow(page, 'Console');
  await sees(page, /^Unavailable$/);
});

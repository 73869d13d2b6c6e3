import assert from 'node:assert/strict';
import { test } from 'node:test';
import { row, sees, visit } from './browser.js';
import { assertLayoutHolds } from './layout.js';
import { api, control, correct, race, recordRaces, register, settledPilots } from './studio.js';

const idOf = (recorded) => recorded.recordRaces.races[0].id;

test('the pages mark what corrections have changed', async (t) => {
  const [ada, ben, cheat] = await register(['Ada', 'Ben', 'Cheat']);
  await api('mutation { registerCreatures(creatures: [{id: "comet", name: "Comet"}]) { __typename } }');
  /** Comet is ridden by the last of the players. */
  const heat = async (track, ...players) => idOf(await recordRaces(1, players.map((player, i) => (
    { player, position: i + 1, timeMs: 60_000 + i * 1000, ...(i === players.length - 1 && { creature: 'comet' }) })), { track }));

  const [voided, amended, restored] = [await heat('Dunes', ben, ada), await heat('Marsh', ben, ada), await heat('Ridge', ben, ada)];
  await heat('Quarry', cheat, ben, ada);
  await heat('Tundra', ben, cheat);
  await correct('voidRaces', `races: ["${voided}"]`);
  await correct('amendRace', `race: "${amended}", results: [{position: 2}, {position: 1, timeMs: 59000}]`);
  await correct('revertCorrection', `reverts: "${await correct('voidRaces', `races: ["${restored}"]`)}"`);

  const player = await visit(t, `/#/players/${ada}`);
  await sees(player, 'Latest races');
  await correct('strikePlayer', `player: "${cheat}"`);
  await player.getByRole('img', { name: /with 5 corrections/ }).waitFor();
  assert.equal(await player.locator('.chart svg .correction').count(), 5);
  assert.deepEqual(await player.locator('td.main').allTextContents(), Array(5).fill('Correction'));
  await assertLayoutHolds(player);

  const page = await visit(t, '/#/creatures/comet');
  const record = page.getByRole('region', { name: 'Race Record' });
  await record.getByText('Its corrections').waitFor();
  const results = await record.locator('tbody tr').evaluateAll((rows) => rows.map(({ cells }) => [cells[1].firstChild.textContent, cells[4].textContent]));
  assert.deepEqual(results, [
    ['Tundra', 'was P2 Struck'], ['Quarry', 'was P3 P2 Moved up'], ['Ridge', 'P2'], ['Marsh', 'was P2 P1 Amended'], ['Dunes', 'was P2 Voided'],
  ]);
  assert.equal(await record.locator('time').first().textContent(), '1 Mar 2026');
  await assertLayoutHolds(page);
});

test('a player’s latest races say which were voided, struck or amended', async (t) => {
  const players = await register(['Dev', 'Eve']);
  const amended = idOf(await race(players));
  await control('let-time-pass');
  const voided = idOf(await race(players));
  await control('let-time-pass');
  const { race: last } = await api(`{ race(id: "${idOf(await race(players))}") { finishedAt } }`);
  await correct('amendRace', `race: "${amended}", results: [{position: 1, timeMs: 1000}, {position: 2}]`);
  await correct('voidRaces', `races: ["${voided}"]`);
  await correct('strikePlayer', `player: "${players[0]}", since: "${last.finishedAt}"`);

  const page = await visit(t, `/#/players/${players[0]}`);
  await sees(page, 'Latest races');
  assert.deepEqual(await page.locator('td .corrected').allTextContents(), ['Struck', 'Voided', 'Amended']);
  await assertLayoutHolds(page);
});

test('the overlay does not announce a grade that a correction gives back', async (t) => {
  const pilots = await settledPilots(['Fay', 'Gus', 'Hal']);
  const voided = await correct('voidRaces', `races: ["${idOf(await race(pilots))}"]`);
  const page = await visit(t, '/overlay');
  await row(page, 'Fay').waitFor();
  const opened = page.waitForEvent('websocket');
  await page.goto('/overlay?follow=Fay');
  const socket = await opened;
  await row(page, 'Fay').and(page.locator('[aria-current]')).waitFor();

  const promoted = socket.waitForEvent('framereceived', ({ payload }) => /"correction":true,"gradeBefore":"C1","gradeAfter":"C2"/.test(payload));
  await correct('revertCorrection', `reverts: "${voided}"`);
  await promoted;
  // The page has handled that message once it shows a later one.
  await race(pilots.toReversed(), 3);
  await row(page, 'Hal', 1).waitFor();
  assert.equal(await page.locator('.promotion').count(), 0);
});

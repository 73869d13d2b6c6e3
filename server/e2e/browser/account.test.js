import assert from 'node:assert/strict';
import { test } from 'node:test';
import { names, press, row, sees, visit } from './browser.js';
import { api, race, recordRaces, register, settledPilots, tokenOf } from './studio.js';

const [ada, ben] = await settledPilots(['Ada', 'Ben', 'Cleo']);

test('a player who hides vanishes from a second browser, and comes back', async (t) => {
  const [board, profile] = [await visit(t, '/'), await visit(t, `/#/players/${ada}`)];
  await row(board, 'Ada', 1).waitFor();
  await sees(profile, 'Pilot’s license');

  const settings = await visit(t, '/#/settings', { token: await tokenOf(ada) });
  await press(settings, 'Hide me');
  await row(board, 'Ben', 1).waitFor();
  assert.deepEqual(await names(board), ['Ben', 'Cleo']);
  assert.doesNotMatch(await board.locator('main').textContent(), /Ada/);
  await sees(profile, 'No such player');

  await press(settings, 'Show me again');
  await row(board, 'Ada', 1).waitFor();
});

test('a pilot who has raced only bots is told that those races do not count', async (t) => {
  const [novice, rival] = await register(['Novice', 'Rival']);
  await recordRaces(1, [{ player: novice, position: 1 }, { position: 2 }]);
  await sees(await visit(t, `/#/players/${novice}`), 'do not count for placement');
  await race([novice, rival]);
  await sees(await visit(t, `/#/players/${novice}`), '7 placement races to go. Races against bots alone do not count.');
});

test('a player signs in with a key, edits the profile and deletes the account', async (t) => {
  const page = await visit(t, '/#/settings');
  const key = page.getByLabel('Sign-in key');
  await key.fill('not-a-key');
  await press(page, 'Sign in');
  await sees(page, 'This key is unknown');
  await key.fill(await tokenOf(ben));
  await press(page, 'Sign in');
  await sees(page, 'Signed in as Ben');

  const pseudonym = page.getByLabel('Pseudonym', { exact: true });
  await pseudonym.fill('cleo');
  await page.getByLabel('Country').selectOption('Japan');
  await page.getByLabel('Club').fill('Night Owls');
  await press(page, 'Save profile');
  await pseudonym.and(page.locator('[aria-invalid]:focus')).waitFor();
  await pseudonym.fill('Benji');
  await press(page, 'Save profile');
  await sees(page, 'Saved.');
  const profile = async () => (await api('query ($ben: ID!) { player(id: $ben) { pseudonym country club } }', { ben })).player;
  assert.deepEqual(await profile(), { pseudonym: 'Benji', country: 'JP', club: 'Night Owls' });

  await press(page, 'Delete account');
  await press(page, 'Cancel');
  assert.notEqual(await profile(), null);
  await press(page, 'Delete account');
  await press(page, 'Delete for good');
  await sees(page, 'You are not signed in');
  assert.equal(await profile(), null);
});

test('a token that the server does not know leaves the visitor signed out', async (t) => {
  const page = await visit(t, '/#/settings', { token: 'from-an-earlier-demo' });
  await sees(page, 'You are not signed in');
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

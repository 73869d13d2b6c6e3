import assert from 'node:assert/strict';
import { test } from 'node:test';
import { names, row, sees, visit } from './browser.js';
import { assertLayoutHolds } from './layout.js';
import { control, race, settledPilots } from './studio.js';

const [ada, ben, cleo, dev, eve] = await settledPilots(['Ada', 'Ben', 'Cleo', 'Dev', 'Eve']);

test('the address sets the rows, and a bad setting is named', async (t) => {
  const page = await visit(t, '/overlay?follow=eve&view=around&rows=3&theme=light&title=Finals');
  await row(page, 'Eve', 5).waitFor();
  assert.deepEqual(await names(page), ['Cleo', 'Dev', 'Eve']);
  assert.equal(await page.getByRole('heading').textContent(), 'Finals');
  const backgrounds = await page.locator('html, body, main').evaluateAll((all) => all.map((one) => getComputedStyle(one).backgroundColor));
  assert.deepEqual(backgrounds, Array(3).fill('rgba(0, 0, 0, 0)'));

  await page.goto('/overlay?follow=Eve&view=around&rows=100');
  await row(page, 'Eve', 5).and(page.locator('[aria-current]')).waitFor();

  for (const [query, complaint] of [
    ['rows=101', 'Rows must be a whole number from 1 to 100'],
    ['board=cars', 'Board must be pilots, quiz, month, creatures or none'],
    ['theme=pink', 'Theme must be dark or light'],
    ['view=around', 'needs a player to follow'],
    ['divison=III', 'There is no setting "divison" here'],
    ['track=Dunes&follow=Eve', 'There is no setting "follow" here'],
    ['rows=3&rows=4', 'Rows is given twice'],
    ['board=quiz&race=final', 'Board and race cannot be shown together'],
    ['tournament=', 'Tournament is empty'],
    ['tournament=nope', 'Check the overlay’s address'],
    ['board=creatures&class=VI', 'Class must be I, II, III, IV or V'],
    ['ticker=yes', 'Ticker must be a whole number from 1 to 10'],
    ['board=none', 'needs a ticker'],
    ['board=month&club=Owls', 'Check the overlay’s address'],
  ]) {
    await page.goto(`/overlay?${query}`);
    await sees(page, complaint);
  }
});

test('the overlay outlives a restart, and announces a promotion won while it was away', async (t) => {
  const page = await visit(t, '/overlay?follow=Eve&rows=3');
  await row(page, 'Eve', 5).waitFor();

  await control('stop');
  await sees(page, 'Reconnecting');
  await assertLayoutHolds(page);
  assert.deepEqual(await names(page), ['Ada', 'Ben', 'Eve']);

  await page.context().setOffline(true);
  await control('start');
  await race([eve, dev, cleo, ben, ada], 2);
  await page.context().setOffline(false);

  await page.getByRole('status').getByText(/Promoted Eve\s*C2/).waitFor();
  await assertLayoutHolds(page);
  await row(page, 'Eve', 1).waitFor();
  await sees(page, /^Live$/);
});

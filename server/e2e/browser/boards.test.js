import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import { names, press, row, sees, visit } from './browser.js';
import { addQuestions, api, control, numbered, race, settledPilots } from './studio.js';

await settledPilots(numbered('Pilot', 104));

test('paging reaches the top-100 line, and comes back', async (t) => {
  const page = await visit(t, '/');
  for (const first of [1, 31, 61]) {
    await row(page, `Pilot ${first}`, first).waitFor();
    await page.getByRole('link', { name: 'Next' }).press('Enter');
  }
  await row(page, 'Pilot 91', 91).waitFor();
  assert.deepEqual(await page.locator('[data-cut="Top 100"] .name bdi').allTextContents(), ['Pilot 100']);
  assert.equal(await row(page, 'Pilot 100').locator('.badge').textContent(), 'C6');
  assert.equal(await row(page, 'Pilot 101').locator('.badge').textContent(), 'C1');
  assert.equal(await page.getByRole('link', { name: 'Next' }).count(), 0);

  await page.getByRole('link', { name: 'Previous' }).click();
  await row(page, 'Pilot 61', 61).waitFor();
  assert.deepEqual(await names(page), numbered('Pilot', 90).slice(60));
});

test('a search centers the board on the player, and the copied overlay follows them', async (t) => {
  const page = await visit(t, '/', { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.getByRole('searchbox').fill('Nobody');
  await press(page, 'Find');
  await sees(page, 'No public player is called Nobody');

  await page.getByRole('searchbox').fill(' pilot 57 ');
  await page.keyboard.press('Enter');
  await row(page, 'Pilot 57', 57).and(page.locator('[aria-current]')).waitFor();
  assert.equal(await page.locator('.histogram .marked').count(), 1);

  await press(page, 'Copy overlay link');
  await sees(page, 'Copied.');
  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await row(page, 'Pilot 57', 57).waitFor();
  assert.deepEqual(await names(page), [...numbered('Pilot', 9), 'Pilot 57']);
});

test('a recorded race moves a row, which glides unless motion is reduced', async (t) => {
  const [ada, ben, cleo] = await settledPilots(['Ada', 'Ben', 'Cleo'], { club: 'Night Owls' });
  const pages = await Promise.all(['no-preference', 'reduce'].map((reducedMotion) => visit(t, '/#/pilots?club=night+owls', { reducedMotion })));
  for (const page of pages) {
    await row(page, 'Cleo', 3).getByRole('link').focus();
    // Moves and glides pass, so they are noted as they happen.
    await page.evaluate(() => {
      new MutationObserver(() => {
        globalThis.seen ??= {
          move: document.querySelector('.tower li').textContent,
          glides: document.getAnimations().some(({ effect }) => effect.getKeyframes()[0].transform),
        };
      }).observe(document.querySelector('.tower'), { childList: true });
    });
  }

  await race([cleo, ada, ben], 2);
  for (const page of pages) {
    await row(page, 'Cleo', 1).waitFor();
    assert.deepEqual(await names(page), ['Cleo', 'Ada', 'Ben']);
    const { move, glides } = await page.evaluate(() => globalThis.seen);
    assert.match(move, /^1up 2.*Cleo.*\+\d+\.\d/);
    assert.equal(glides, page === pages[0]);
    assert.equal(await page.locator(':focus').textContent(), 'Cleo');
  }
});

test('a closed, an empty and an impossible board each say so', async (t) => {
  await addQuestions(['Who built the Stratos?'], ['Lancia', 'Fiat'], 'Lancia');
  const page = await visit(t, '/#/quiz');
  await sees(page, 'Nobody is on this board yet');
  await page.getByLabel('Marque').selectOption('Lancia');
  await sees(page, 'This board is not open yet');
  await page.goto('/#/month?division=II');
  await sees(page, 'This board cannot be shown');
  await page.goto('/#/pilots?division=IX');
  await sees(page, 'Division must be I, II, III, IV or V');
});

test('the playground’s examples run without a key', async () => {
  const folder = new URL('../../internal/web/examples/', import.meta.url);
  for (const name of readdirSync(folder)) {
    // The subscription's one field is also a query's, with the same cost.
    const operation = readFileSync(new URL(name, folder), 'utf8').replace(/^subscription/m, 'query');
    assert.ok(await api(operation, {}, null), name);
  }
});

test('a board says when the rankings are away, and resumes by itself', async (t) => {
  const watching = await visit(t, '/');
  await sees(watching, /^Live$/);
  await control('stop-redis');
  const arriving = await visit(t, '/');
  for (const page of [watching, arriving]) await sees(page, 'The rankings are unavailable');

  await control('start-redis');
  for (const page of [watching, arriving]) {
    await sees(page, /^Live$/);
    await row(page, 'Pilot 10').waitFor();
  }
});

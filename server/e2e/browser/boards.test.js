import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PHONE, names, press, row, sees, visit } from './browser.js';
import { assertLayoutHolds } from './layout.js';
import { addQuestions, api, control, hide, numbered, race, settledPilots } from './studio.js';

const pilots = await settledPilots(numbered('Pilot', 104));
const focus = (page) => page.evaluate(() => document.activeElement.id);

test('paging reaches the top-100 line, and comes back', async (t) => {
  const page = await visit(t, '/');
  await page.getByRole('link', { name: 'Next' }).focus();
  for (const first of [31, 61, 91]) {
    await page.keyboard.press('Enter');
    await row(page, `Pilot ${first}`, first).waitFor();
    await page.locator(first < 91 ? '#next-page:focus' : '#previous-page:focus').waitFor();
  }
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
  await sees(page, 'No public player or club matches Nobody');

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

test('part of a name finds a player or a club, also from a narrowed board, and the row is on a phone’s screen', async (t) => {
  const page = await visit(t, '/#/pilots?country=FR', PHONE);
  const suggestion = (name) => page.getByRole('navigation', { name: 'Suggestions' }).getByRole('link', { name });
  await page.getByRole('searchbox').fill('lot 103');
  await suggestion('Pilot 103').click();
  await page.getByRole('link', { name: 'Look on the whole board' }).click();
  await page.waitForFunction(() => {
    const found = document.querySelector('.tower [aria-current]')?.getBoundingClientRect();
    return found?.top >= 0 && found.bottom <= innerHeight;
  });

  await page.getByRole('searchbox').fill('owl');
  await suggestion('Night Owls').waitFor();
  await assertLayoutHolds(page);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Night Owls' }).waitFor();
});

test('typing in a list picks what was typed', async (t) => {
  const page = await visit(t, '/');
  await page.getByLabel('Country').pressSequentially('Ger', { delay: 150 });
  await page.getByRole('heading', { name: 'Germany' }).waitFor();
  assert.equal(await focus(page), 'country');
});

test('an address in any spelling gives the board that it means, or says that there is none', async (t) => {
  await addQuestions(['Who built the DS?'], ['Citroën', 'Simca'], 'Citroën');
  const page = await visit(t, '/#/quiz?marque=CITROEN');
  const chosen = (label) => page.getByLabel(label).locator('option:checked').textContent();
  await page.getByRole('heading', { name: 'Citroën' }).waitFor();
  assert.equal(await chosen('Marque'), 'Citroën');
  await page.goto('/#/pilots?country=uk');
  await page.getByRole('heading', { name: 'United Kingdom' }).waitFor();
  assert.equal(await chosen('Country'), 'United Kingdom');
  await page.goto('/#/pilots?after=junk');
  await row(page, 'Pilot 1', 1).waitFor();
  await page.goto('/#/pilots?club=night');
  await sees(page, 'No ranked pilot is in a club called night');
  await page.getByRole('link', { name: 'Night Owls' }).waitFor();
  assert.ok(await page.locator('.lamp').isHidden());

  for (const [path, truth] of [
    ['/#/quiz?marque=nope', 'No marque is called nope'],
    ['/#/pilots?country=QQ', /^"QQ" is not a country/],
    ['/overlay?board=quiz&marque=citroen', 'Citroën'],
    ['/overlay?board=quiz&marque=nope', 'No marque is called "nope"'],
    ['/overlay?club=nope', 'No ranked pilot is in a club of this name'],
  ]) {
    await page.goto(path);
    await sees(page, truth);
  }
});

test('while the rankings are away a board says so and shows nobody, and it resumes without one who hid meanwhile', async (t) => {
  const [watching, overlay, profile] = [await visit(t, '/'), await visit(t, '/overlay'), await visit(t, `/#/players/${pilots[1]}`)];
  for (const page of [watching, overlay, profile]) await sees(page, /^Pilot 2$/);
  await control('stop-redis');
  await hide(pilots[1]);
  const arriving = await visit(t, '/');
  for (const page of [watching, arriving]) await sees(page, 'The rankings are unavailable');
  await sees(overlay, 'Paused');
  for (const page of [watching, overlay, profile]) await page.getByText(/^Pilot 2$/).first().waitFor({ state: 'detached' });

  await control('start-redis');
  for (const page of [watching, overlay, arriving]) {
    await row(page, 'Pilot 3').waitFor();
    await sees(page, /^Live$/);
    assert.ok(!(await names(page)).includes('Pilot 2'));
  }
});

test('pages that are left open over a season’s end show the new board, from the top', async (t) => {
  const [first, second, profile] = [await visit(t, '/'), await visit(t, '/'), await visit(t, `/#/players/${pilots[0]}`)];
  await second.getByRole('link', { name: 'Next' }).click();
  await row(second, 'Pilot 40').waitFor();
  await sees(first, 'Season 1');
  await sees(profile, 'Pilot’s license');
  await control('end-season');
  for (const page of [first, second]) {
    await sees(page, 'Season 2');
    await sees(page, 'Nobody is on this board yet');
    assert.deepEqual(await names(page), []);
  }
  assert.doesNotMatch(second.url(), /after/);
  await sees(profile, /New season: reset to \d+\.\d \(−/);
});

test('the chart draws a season’s reset as a step of its own, which a finger can read', async (t) => {
  await race([pilots[0], pilots[2]]);
  const page = await visit(t, `/#/players/${pilots[0]}`, PHONE);
  const slider = page.getByRole('slider');
  await sees(page, /: \d+\.\d \(\+/);
  const heights = (await page.locator('.chart polyline').getAttribute('points')).split(' ').map((point) => Number(point.split(',')[1]));
  const [beforeReset, afterReset, afterWin] = heights.slice(-3);
  assert.ok(afterReset > beforeReset && afterWin < afterReset, 'the line must fall, and then rise');
  const { width } = await slider.boundingBox();
  await slider.tap({ position: { x: (width * 14.5) / 16, y: 40 } });
  await sees(page, 'New season: reset to');
  await slider.tap({ position: { x: 4, y: 40 } });
  await sees(page, '1500.0 (0.0)');
});

test('a past season is searched, and Back returns to its loaded rows and its scroll position', async (t) => {
  const page = await visit(t, '/#/seasons/1');
  for (const last of ['Pilot 40', 'Pilot 65']) {
    await press(page, 'Show more');
    await sees(page, last);
  }
  const link = page.getByRole('link', { name: 'Pilot 65', exact: true });
  await link.scrollIntoViewIfNeeded();
  const scroll = await page.evaluate(() => scrollY);
  await link.click();
  await sees(page, 'Pilot’s license');
  await page.goBack();
  await link.waitFor();
  await page.waitForFunction((y) => y > 0 && scrollY === y, scroll);

  await page.getByRole('searchbox').fill('lot 104');
  await press(page, 'Find');
  await page.getByRole('region', { name: 'Found' }).getByRole('row', { name: /^1\d\d C1 .*Pilot 104/ }).waitFor();
});

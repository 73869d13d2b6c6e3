// Gives each test its own browser profiles. A test fails if one of its pages throws,
// breaks its content security policy or loads anything from another origin.

import assert from 'node:assert/strict';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

/** Only a failing test waits this long. */
const PATIENCE_MS = 60_000;

const browser = await chromium.launch({
  executablePath: process.env.PITBOARD_TEST_BROWSER,
  args: ['--disable-gpu', '--disable-quic'],
  env: { ...process.env, FONTCONFIG_FILE: fileURLToPath(new URL('fonts.conf', import.meta.url)) },
});
after(() => browser.close());

/** Opens a path in a new profile. `token` signs a player in, and other options are Playwright's. */
export async function visit(t, path, { token, ...options } = {}) {
  const origin = process.env.PITBOARD_URL;
  const context = await browser.newContext({
    baseURL: origin,
    storageState: token && { origins: [{ origin, localStorage: [{ name: 'pitboard.token', value: token }] }] },
    reducedMotion: 'reduce', // Without a GPU, animations take the CPU that other tests need.
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();

  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  if (path === '/playground') await page.route((url) => url.origin !== origin, (route) => route.abort()); // Tests stay offline.
  else page.on('request', (request) => request.url().startsWith(origin) || faults.push(`loaded ${request.url()}`));
  t.after(async () => {
    if (!t.passed) t.diagnostic(`${page.url()} showed:\n${(await page.locator('main').ariaSnapshot()).replace(/^ *- option .*\n/gm, '')}`);
    await context.close();
    assert.deepEqual(faults, []);
  });

  await page.goto(path);
  return page;
}

/** The board's row for a pseudonym, at a rank if one is given. */
export function row(page, pseudonym, rank) {
  return page.locator(rank ? `.tower li[data-rank="${rank}"]` : '.tower li', { has: page.getByText(pseudonym, { exact: true }) });
}

export function names(page) {
  return page.locator('.tower .name bdi').allTextContents();
}

export function sees(page, text) {
  return page.getByText(text).first().waitFor();
}

export function press(page, name) {
  return page.getByRole('button', { name, exact: true }).click();
}

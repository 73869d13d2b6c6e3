// Drives the system's Firefox over WebDriver BiDi. Playwright needs a patched or a newer one.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import WebSocket from 'ws';

const PROGRAMS = ['/usr/bin/firefox-esr', '/usr/bin/firefox', '/Applications/Firefox.app/Contents/MacOS/firefox'];
const PATIENCE_MS = 60_000;

/** Opens a tab until the test ends. The test fails if a page throws. */
export async function openFirefox(t) {
  const socket = new WebSocket(`${await launch(t)}/session`);
  await once(socket, 'open');
  const faults = [];
  socket.on('message', (text) => {
    const message = JSON.parse(text);
    if (message.params?.type === 'javascript' && message.params.level === 'error') faults.push(message.params.text);
    socket.emit(`reply ${message.id}`, message);
  });
  t.after(() => assert.deepEqual(faults, []));

  let lastId = 0;
  async function send(method, params) {
    socket.send(JSON.stringify({ id: ++lastId, method, params }));
    const [{ result, message }] = await once(socket, `reply ${lastId}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return result ?? assert.fail(`${method}: ${message}`);
  }
  await send('session.new', { capabilities: {} });
  await send('session.subscribe', { events: ['log.entryAdded'] });
  const [{ context }] = (await send('browsingContext.getTree', {})).contexts;

  /** Waits for an element that matches a selector and holds a text, and clicks it if told to. */
  async function find(...wanted) {
    const attempt = (selector, text, click) => {
      const element = [...document.querySelectorAll(selector)].find(({ textContent }) => textContent.includes(text));
      if (click) element?.click();
      return Boolean(element);
    };
    const expression = `(${attempt})(...${JSON.stringify(wanted)})`;
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await setTimeout(50)) {
      if ((await send('script.evaluate', { expression, target: { context }, awaitPromise: false })).result?.value) return;
    }
    assert.fail(`Firefox never showed ${wanted}`);
  }

  return {
    goto: (path) => send('browsingContext.navigate', { context, url: process.env.PITBOARD_URL + path, wait: 'complete' }),
    sees: (selector, text = '') => find(selector, text, false),
    click: (selector, text = '') => find(selector, text, true),
  };
}

/** Returns the address of a new Firefox, which can look up no host and so stays offline. */
async function launch(t) {
  const program = PROGRAMS.find(existsSync) ?? assert.fail('found no Firefox; make test installs it');
  const profile = mkdtempSync(join(tmpdir(), 'pitboard-firefox-'));
  writeFileSync(join(profile, 'user.js'), 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);');
  const firefox = spawn(program, ['--headless', '--no-remote', '--profile', profile, '--remote-debugging-port', '0'],
    { stdio: ['ignore', 'ignore', 'pipe'], env: { ...process.env, HOME: profile }, timeout: 5 * PATIENCE_MS });
  const closed = once(firefox, 'close');
  t.after(async () => {
    firefox.kill();
    await closed;
    rmSync(profile, { recursive: true, maxRetries: 5 });
  });
  return new Promise((listening, failed) => {
    createInterface(firefox.stderr).on('line', (line) => line.includes('ws://') && listening(line.slice(line.indexOf('ws://'))));
    closed.then(() => failed(new Error('Firefox ended before it listened')));
  });
}

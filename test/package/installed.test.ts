// The app that a real installer has installed, whose command is in HEMLINE_APP. The workflow runs this.
import { createInterface } from 'node:readline';
import { parse, stringify } from 'devalue';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import type { DesktopBridge } from '../../app/session/api.js';
import { jsonl } from '../support/files.js';
import { expectConversion, testCommands } from './commands.js';
import { User } from './user.js';

const app = process.env.HEMLINE_APP!;
const user = new User({ DISPLAY: undefined });
user.command = app.endsWith('.cmd') ? ['cmd', '/d', '/c', app] : [app];
/** The binding's installer has no dependable library for Apple silicon. */
const needsBinding = process.platform !== 'darwin';

testCommands(user);

test.runIf(needsBinding)('a command runs ops on tfjs-node-gpu', async () => {
  expect((await user.json(['doctor'])).tensorflow).toMatchObject({ backend: 'tensorflow' });
  const source = jsonl({ ids: [1, 2, 3] }, { ids: [4] });
  const { engine } = await expectConversion(user, source, { engine: 'tensorflow' });
  expect(engine).toMatchObject({ name: 'tensorflow', nativeColumns: [] });
});

test('the window opens, and its job process loads the addons', async () => {
  // A fuse keeps Playwright from the main process, so it joins the page as it would a browser's.
  const binary = app
    .replace(/resources[\\/]bin[\\/]hemline\.cmd$/, 'Hemline.exe')
    .replace(/Resources\/bin\/hemline$/, 'MacOS/Hemline');
  const { child } = user.start(
    [binary, '--remote-debugging-port=0', `--user-data-dir=${user.folder}`],
    { DISPLAY: process.env.DISPLAY },
  );
  let address: string | undefined;
  let said = '';
  for await (const line of createInterface(child.stderr)) {
    said += `${line}\n`;
    if ((address = /ws:\/\/\S+/.exec(line)?.[0])) break;
  }
  child.stderr.resume();
  expect(address, said).toBeDefined();
  const browser = await chromium.connectOverCDP(address!);
  onTestFinished(() => browser.close());
  const [context] = browser.contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));
  await page.getByRole('heading', { name: 'Hemline' }).first().waitFor();

  const reply = await page.evaluate(
    (request) =>
      new Promise<string>((resolve) => {
        const bridge = (globalThis as unknown as { hemline: DesktopBridge }).hemline;
        bridge.listen((message) => message.includes('987654') && resolve(message));
        bridge.send(request);
      }),
    stringify({ id: 987_654, name: 'doctor', input: null }),
  );
  expect(parse(reply).output).toMatchObject({
    native: { problem: null },
    parquet: { problem: null },
    tensorflow: needsBinding ? { backend: 'tensorflow' } : {},
  });
});

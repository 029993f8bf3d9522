// The bare command always ends in a window. Scripts stand in for Electron's binary and for a browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startRemedy } from '../../../main/cli/open-desktop.js';
import { downloadElectron } from '../../../main/desktop/binary.js';
import { CLI } from '../../environment.js';
import { newWindow, TAGGED } from '../../renderer/fixture.js';
import { hemline } from '../../support/calls.js';
import { folderOf } from '../../support/files.js';

function script(name: string, text: string): string {
  const file = path.join(folderOf(), name);
  writeFileSync(file, text, { mode: 0o755 });
  return file;
}

function withElectron(text?: string) {
  const folder = text === undefined ? folderOf() : path.dirname(script('electron', text));
  return { ELECTRON_OVERRIDE_DIST_PATH: folder, DISPLAY: ':0' };
}

/** Runs the bare command until it prints an address. */
async function fallBack(env: Record<string, string>) {
  const cwd = folderOf({ 'my data.jsonl': TAGGED });
  const browser = script('browser', '#!/bin/sh\nprintf %s "$1" > "$0.opened"');
  const child = spawn(process.execPath, [CLI, 'my data.jsonl'], {
    cwd,
    env: {
      ...process.env,
      HEMLINE_HOME: folderOf(),
      BROWSER: browser,
      XDG_CURRENT_DESKTOP: 'X-Generic',
      // With no applications listed, xdg-open takes BROWSER.
      XDG_DATA_DIRS: folderOf(),
      XDG_DATA_HOME: folderOf(),
      ...env,
    },
  });
  onTestFinished(() => void child.kill());
  const [[address], [reason]] = await Promise.all(
    [child.stdout, child.stderr].map((input) => once(createInterface({ input }), 'line')),
  );
  return { address, reason, opened: () => readFileSync(`${browser}.opened`, 'utf8') };
}

test('with no display it says why, and prints an address at which the window works', async () => {
  const { address, reason } = await fallBack({ DISPLAY: '', WAYLAND_DISPLAY: '', BROWSER: '' });
  expect(reason).toMatch(/runs in a browser.*There is no display/);
  const window = await newWindow();
  await window.page.goto(address);
  await window.button(/^tags/).waitFor();
});

test.each([
  ['is missing', undefined, 'binary is not installed'],
  ['cannot make its sandbox', '#!/bin/sh\nkill -TRAP $$', 'SIGTRAP before its window was up'],
  ['fails', '#!/bin/sh\nexit 127', 'exit code 127 before its window was up'],
  ['cannot be run', '#!/no/such/shell', 'Electron did not start'],
])('when Electron %s, the window opens in a browser', async (_, electron, why) => {
  const { address, reason, opened } = await fallBack(withElectron(electron));
  expect(reason).toContain(why);
  expect((await fetch(address)).status).toBe(200);
  await vi.waitFor(() => expect(opened()).toBe(address), 20_000);
});

test('an Electron that dies after its window was up is an error', () => {
  const electron = `#!${process.execPath}\nprocess.send('window', () => setTimeout(process.exit, 200, 3));`;
  expect(hemline([], withElectron(electron))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Electron ended with exit code 3'),
  });
});

test('the remedy for a blocked sandbox depends on the user', () => {
  const getuid = vi.spyOn(process, 'getuid').mockReturnValue(1000);
  onTestFinished(() => getuid.mockRestore());
  expect(startRemedy('/my apps/electron', 'SIGTRAP')).toMatch(
    /AppArmor.*sudo chmod 4755 '\/my apps\/chrome-sandbox'$/,
  );
  getuid.mockReturnValue(0);
  expect(startRemedy('/electron', 'SIGTRAP')).toContain('does not run as root');
});

test("Electron's installer is told to use the proxy, and its failure is passed on", async () => {
  const installer = 'throw new TypeError(`proxy ${process.env.ELECTRON_GET_USE_PROXY}`)';
  expect(await downloadElectron(folderOf({ 'install.js': installer }))).toBe('proxy true');
});

test('with a binary, it starts the built shell on the sources, and leaves the sandbox on', () => {
  const env = withElectron(
    '#!/bin/sh\nprintf "%s\\n" "$@" "$ELECTRON_RUN_AS_NODE$ELECTRON_DISABLE_SANDBOX"',
  );
  for (const args of [['README.md'], ['app', 'README.md']]) {
    const { status, stdout } = hemline(args, { ...env, ELECTRON_RUN_AS_NODE: '1' });
    const [root, ...rest] = stdout.split('\n');
    const { main } = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
    expect([status, existsSync(path.join(root, main)), rest]).toEqual([
      0,
      true,
      [path.resolve('README.md'), '', ''],
    ]);
  }
});

test('a mistyped command is not taken for a file', () => {
  expect(hemline(['convrt', 'README.md'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('convrt is no command, file or folder'),
  });
});

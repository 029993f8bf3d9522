// The shell runs against the stand-in. Its page runs in Chromium, behind the built preload script.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'devalue';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { chosenLibrary } from '../../../app/engines/library.js';
import { entriesOf, exported, LONG_JOB, newWindow, TAGGED } from '../../renderer/fixture.js';
import { submit } from '../../support/calls.js';
import { folderOf } from '../../support/files.js';
import { makeStandIn } from './stand-in.js';

/** Chromium knows nothing of our protocol, so the page is asked for by this name. */
const ADDRESS = 'http://localhost/';

async function launch(home: string, args: string[] = [], options = {}) {
  const standIn = makeStandIn(home, options);
  const { electron, seen } = standIn;
  const argv = process.argv;
  process.argv = ['electron', '--inspect', 'desktop.js', ...args];
  vi.stubEnv('HEMLINE_HOME', path.join(home, '.hemline'));
  vi.resetModules();
  vi.doMock('electron', () => electron);
  await import('../../../main/desktop/desktop.js');
  process.argv = argv;
  await vi.waitFor(() => expect(seen.windows.length > 0 || seen.calls.includes('quit')).toBe(true));
  onTestFinished(() => seen.children.forEach((child) => child.kill('SIGKILL')));
  const window = seen.windows[0];
  const fromPage = (channel: string, ...message: unknown[]) =>
    electron.ipcMain.emit(
      channel,
      { sender: window.webContents, senderFrame: window.webContents.mainFrame },
      ...message,
    );
  const click = (id: string) =>
    seen.menu
      .flatMap(({ submenu }) => submenu ?? [])
      .find((item) => item.id === id)
      .click();
  return { ...standIn, window, fromPage, click };
}

async function launchWithPage(files: Record<string, string>, open: string[] = []) {
  const home = folderOf(files);
  const shell = await launch(
    home,
    open.map((name) => path.join(home, name)),
  );
  const { webContents, options } = shell.window;
  const window = await newWindow();
  const { page } = window;
  await page.route('**', async (route) => {
    const url = route.request().url().replace(ADDRESS, webContents.mainFrame.url);
    const response = await shell.seen.serve!({ url });
    await route.fulfill({
      headers: Object.fromEntries(response.headers),
      body: await response.text(),
    });
  });
  await page.exposeFunction('toMain', shell.fromPage);
  await page.addInitScript(`((require) => { ${readFileSync(options.webPreferences!.preload!, 'utf8')} })(
    (name) => ({ electron: {
      contextBridge: { exposeInMainWorld: (key, api) => (window[key] = api) },
      ipcRenderer: { send: toMain, on: (channel, listener) => (window[channel] = listener) },
      webUtils: { getPathForFile: (file) => ${JSON.stringify(home)} + '/' + file.name },
    } })[name])`);
  let sending: Promise<unknown> = Promise.resolve();
  webContents.on('sent', (...args) => {
    const send = () =>
      page.evaluate(([channel, message]) => globalThis[channel]({}, message), args);
    sending = sending.then(send).catch(() => undefined);
  });
  await page.goto(ADDRESS);
  return { ...shell, shell: shell.window, window, page, home };
}

describe('the security checklist', () => {
  test('the page is sandboxed and isolated, and comes from our protocol under a strict policy', async () => {
    const { window, seen } = await launch(folderOf());
    // `app.enableSandbox()` would strip a user's --no-sandbox. The window shows with no `ready-to-show`.
    expect(seen.calls).toEqual(['name Hemline', 'scheme hemline', 'ready', 'show']);
    expect(window.options).toMatchObject({
      minWidth: 1024,
      minHeight: 700,
      webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false },
    });
    const page = await seen.serve!({ url: window.webContents.mainFrame.url });
    expect(page.headers.get('content-security-policy')).toMatch(
      /^default-src 'none'; script-src 'self';/,
    );
    expect(page.headers.get('content-security-policy')).not.toContain('unsafe');
    for (const url of [
      'hemline://app/../bin/hemline.js',
      'hemline://app/..%2fbin/hemline.js',
      'hemline://other/',
    ])
      expect((await seen.serve!({ url })).status).toBe(404);
  });

  test('it cannot navigate, open windows or gain permissions', async () => {
    const { window, seen } = await launch(folderOf());
    for (const name of ['will-navigate', 'will-attach-webview']) {
      const preventDefault = vi.fn<() => void>();
      window.webContents.emit(name, { preventDefault });
      expect(preventDefault).toHaveBeenCalledOnce();
    }
    expect(window.webContents.onOpen!({})).toEqual({ action: 'deny' });
    const answers: boolean[] = [];
    for (const permission of ['media', 'clipboard-read', 'clipboard-sanitized-write']) {
      seen.requestPermission!(null, permission, (answer) => answers.push(answer));
      answers.push(seen.checkPermission!(null, permission));
    }
    expect(answers).toEqual([false, false, false, false, true, true]);
  });

  test('only the main frame of our page is answered', async () => {
    const { window, electron, fromPage } = await launch(folderOf());
    const { webContents } = window;
    const sent: string[] = [];
    webContents.on('sent', (_, message) => sent.push(message));
    const ask = (id: number) => stringify({ id, name: 'start', input: null });
    fromPage('hemline:connect');
    const frame = webContents.mainFrame;
    for (const event of [
      { sender: {}, senderFrame: frame },
      { sender: webContents, senderFrame: { ...frame } },
      { sender: webContents, senderFrame: null },
    ])
      electron.ipcMain.emit('hemline:message', event, ask(1));
    const { url } = frame;
    frame.url = 'about:blank';
    fromPage('hemline:message', ask(2));
    frame.url = url;
    fromPage('hemline:message', ask(77));
    await vi.waitFor(() => expect(sent).toEqual([expect.stringContaining(',77,')]));
  });
});

test('a second instance hands its paths over and quits', async () => {
  const second = await launch(folderOf(), ['b.jsonl'], { isFirst: false });
  expect(second.seen).toMatchObject({
    windows: [],
    lockData: { paths: [path.resolve('b.jsonl')] },
  });

  const { electron, shell, window, page, home, seen } = await launchWithPage(
    { 'a.jsonl': TAGGED, 'b.jsonl': '{"x":[1]}', 'c.jsonl': '{"y":[1]}' },
    ['a.jsonl'],
  );
  await window.button(/^tags/).waitFor();
  shell.state = 'minimized';
  electron.app.emit('second-instance', {}, [], '', { paths: [path.join(home, 'b.jsonl')] });
  await page.getByText('b.jsonl').waitFor();
  expect([shell.state, ...seen.calls.slice(-2)]).toEqual(['normal', 'show', 'focus']);
  electron.app.emit('open-file', { preventDefault() {} }, path.join(home, 'c.jsonl'));
  await page.getByText('c.jsonl').waitFor();
});

test('the window comes back where it was, unless that display is gone', async () => {
  const home = folderOf();
  const reopen = async (change: object) => {
    const { window, seen } = await launch(home);
    const opened = { ...window.options, state: window.state };
    Object.assign(window, change).close();
    await vi.waitFor(() => expect(seen.calls).toContain('quit'));
    return opened;
  };
  expect(await reopen({ state: 'maximized' })).toMatchObject({ width: 1440, state: 'normal' });
  const far = { x: 3000, y: 0, width: 1200, height: 750 };
  expect(await reopen({ bounds: far })).toMatchObject({
    x: 40,
    y: 50,
    width: 1100,
    state: 'maximized',
  });
  const third = await reopen({});
  expect([third.x, third.width]).toEqual([undefined, 1200]);
});

test('the menus open, undo, export and convert, with native dialogs and the taskbar', async () => {
  const { window, page, home, user, click, seen } = await launchWithPage({
    'data/a.jsonl': TAGGED,
  });
  await window.button('Open a folder…').waitFor();
  user.paths = [path.join(home, 'data')];
  click('open-folder');
  await window.settled();
  expect(seen.dialogs.at(-1)).toMatchObject({ properties: ['openDirectory', 'createDirectory'] });

  await window.choose('Bucket');
  click('undo');
  await page.getByRole('radio', { name: 'Pad', checked: true }).waitFor();
  click('redo');
  await page.getByRole('radio', { name: 'Bucket', checked: true }).waitFor();

  user.paths = [path.join(home, 'job.yaml')];
  click('export');
  await window.button('Save…').click();
  await page.getByText(/^Saved as/).waitFor();
  expect(readFileSync(user.paths[0], 'utf8')).toContain(
    'sources: [data]\noutput: data-tfrecords\nstrategy: bucket\n',
  );
  await page.keyboard.press('Escape');
  const before = await exported(window);

  click('convert');
  await window.button('Show in folder').click();
  const output = path.join(home, 'data-tfrecords');
  await vi.waitFor(() => expect(seen.calls).toContain(`reveal ${output}`));
  expect(seen.progress.slice(-2)).toEqual([1, -1]);
  await submit(output);

  click('close');
  await window.button(/^job.yaml/).click();
  expect(await exported(window)).toEqual(before);
});

test('the menu chooses a libtensorflow, refuses a folder without one, and goes back', async () => {
  const names = ['libtensorflow.so.2', 'libtensorflow.2.dylib', 'tensorflow.dll'];
  const home = folderOf(Object.fromEntries(names.map((name) => [`cuda/lib/${name}`, ''])));
  const { user, click, seen } = await launch(home);
  const choose = async (button: number, ...paths: string[]) => {
    Object.assign(user, { button, paths });
    click('library');
    await new Promise((resolve) => setTimeout(resolve));
    return chosenLibrary()?.prefix;
  };
  const prefix = path.join(home, 'cuda');
  expect(await choose(0, prefix)).toBe(prefix);
  expect(seen.dialogs.at(-1)).toMatchObject({ message: expect.stringContaining('again') });
  expect(await choose(0, home)).toBe(prefix);
  expect(seen.calls.at(-1)).toMatch(/^The library was not changed: .* has no lib/);
  expect([await choose(0), await choose(2), await choose(1)]).toEqual([prefix, prefix, undefined]);
});

test('a dropped file is read where it is, and a crashed job can be tried again', async () => {
  const { window, page, home, seen } = await launchWithPage({ 'a.jsonl': TAGGED });
  await window.drop(path.join(home, 'a.jsonl'));
  await window.settled();
  expect(entriesOf(home)).toEqual(['a.jsonl']);
  await window.type('Length', LONG_JOB);
  await window.button(/^Convert/).click();
  await page.getByText('Writing', { exact: true }).waitFor();
  seen.children[0].kill('SIGKILL');
  expect(await page.getByRole('alert').innerText()).toContain(
    "The job's process ended unexpectedly",
  );
  expect(entriesOf(home)).toEqual(['a.jsonl']);
  expect(seen.progress.at(-1)).toBe(-1);

  await window.button('Try again').click();
  await page.getByText('Writing', { exact: true }).waitFor();
  await window.button('Cancel').click();
  await page.getByText('Nothing was written').waitFor();
  await window.type('Length', '50');
  await submit(await window.convert());
});

test('a reloaded page rejoins its conversion, and closing then asks first and leaves nothing', async () => {
  const { window, page, home, seen, user, shell } = await launchWithPage({ 'a.jsonl': TAGGED }, [
    'a.jsonl',
  ]);
  await window.type('Length', LONG_JOB);
  await window.settled();
  await window.button(/^Convert/).click();
  await page.getByText('Writing', { exact: true }).waitFor();
  await page.reload();
  await window.button('Cancel').waitFor();
  expect(await window.field('Length').inputValue()).toBe(LONG_JOB);
  expect(seen.children).toHaveLength(1);
  shell.close();
  await page.getByText('Writing', { exact: true }).waitFor();
  expect(seen.dialogs).toMatchObject([{ message: 'A conversion is running.' }]);
  expect([shell.state, readdirSync(home).length]).toEqual(['normal', 3]);
  user.button = 1;
  shell.close();
  await vi.waitFor(() => expect(seen.calls).toContain('quit'), 20_000);
  expect(entriesOf(home)).toEqual(['a.jsonl']);
  expect(seen.children[0].exitCode).toBe(0);
});

test('a page that keeps crashing is reloaded three times in a minute, and then the app ends', async () => {
  const { window, seen } = await launch(folderOf());
  const crash = () => window.webContents.emit('render-process-gone', {}, { reason: 'oom' });
  const reloads = () => seen.calls.filter((call) => call === 'reload').length;
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  for (let count = 0; count < 3; count++) crash();
  vi.setSystemTime(Date.now() + 61_000);
  for (let count = 0; count < 4; count++) crash();
  await vi.waitFor(() => expect(seen.calls.at(-1)).toBe('exit'));
  expect([reloads(), seen.calls.at(-2)]).toEqual([
    6,
    expect.stringMatching(/keeps crashing.*"oom".*serve/),
  ]);
});

test('the command that started the app hears of the window once its page runs', async () => {
  vi.stubEnv('HEMLINE_HAS_LAUNCHER', '1');
  const { fromPage } = await launch(folderOf());
  const send = vi.spyOn(process, 'send').mockReturnValue(true);
  fromPage('hemline:connect');
  const messages = send.mock.calls.map(([message]) => message);
  send.mockRestore();
  vi.unstubAllEnvs();
  expect(messages).toEqual(['window']);
});

test('a dialog opens where the last choice was made, in the next launch too', async () => {
  const { window, home, user, click, seen } = await launchWithPage({ 'deep/data/a.jsonl': TAGGED });
  await window.button('Open a folder…').waitFor();
  user.paths = [path.join(home, 'deep/data')];
  click('open-folder');
  await window.settled();
  expect(seen.dialogs).toMatchObject([{ defaultPath: home }]);

  const next = await launch(home);
  next.fromPage('hemline:connect');
  next.fromPage('hemline:message', stringify({ id: 1, name: 'pick', input: { what: 'files' } }));
  await vi.waitFor(() =>
    expect(next.seen.dialogs).toMatchObject([{ defaultPath: path.join(home, 'deep') }]),
  );
});

test("a job starts with TensorFlow's settings, and its fatal error is told in the window", async () => {
  const { window, page, seen } = await launchWithPage({ 'a.jsonl': TAGGED }, ['a.jsonl']);
  await window.type('Length', LONG_JOB);
  await window.settled();
  expect(seen.environments[0]).toMatchObject({
    TF_FORCE_GPU_ALLOW_GROWTH: 'true',
    NVIDIA_TF32_OVERRIDE: '0',
  });
  await window.button(/^Convert/).click();
  await page.getByText('Writing', { exact: true }).waitFor();
  seen.utilities[0].emit('error', 'FatalError', 'Reached heap limit', '');
  seen.children[0].kill('SIGKILL');
  expect(await page.getByRole('alert').innerText()).toContain(
    'a fatal error in Reached heap limit',
  );
});

// Settings, jobs and results outlast a reload, a broken connection and a restart of the server.
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { merge, runPart } from '../../app/index.js';
import { hemline } from '../support/calls.js';
import { folderOf } from '../support/files.js';
import { startServer } from './driver.js';
import {
  closeAfterOutage,
  entriesOf,
  exported,
  LONG_JOB,
  manifestOf,
  newWindow,
  served,
  TAGGED,
} from './fixture.js';
import { faultsOf } from './looks.js';

async function serverIn(folder: string, args: string[]) {
  const server = await startServer(folder, args);
  onTestFinished(async () => {
    await server.stop();
  });
  return server;
}

/** Holds a server's job processes still, so that a job outlasts the test's steps on any machine. */
function pauseJobsOf({ pid }: { pid: number }) {
  const jobs = execFileSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' })
    .trim()
    .split('\n');
  const resume = () => void spawnSync('kill', ['-CONT', ...jobs]);
  onTestFinished(resume);
  spawnSync('kill', ['-STOP', ...jobs]);
  return resume;
}

/** Forwards a port to the server at `address`, as an SSH tunnel does, and can be broken. */
async function tunnelTo(address: string) {
  const url = new URL(address);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  let state: 'open' | 'deaf' | 'broken' = 'open';
  const tunnel = createServer((near) => {
    if (state === 'broken') return void near.destroy();
    const far = connect(port, url.hostname);
    for (const socket of [near, far]) sockets.add(socket.on('error', () => socket.destroy()));
    near.pipe(far);
    return void far
      .on('data', (bytes) => state === 'open' && near.write(bytes))
      .on('end', () => near.end());
  });
  await once(tunnel.listen(0, url.hostname), 'listening');
  const set = (next: typeof state) => {
    state = next;
    if (next === 'broken') for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => void (set('broken'), tunnel.close()));
  url.port = String((tunnel.address() as AddressInfo).port);
  return { address: url.href, set };
}

test('settings and their undo outlast a reload and a restart, and each tab keeps its own', async () => {
  const files = { 'a.jsonl': TAGGED, 'b.jsonl': '{"x":[1]}\n' };
  const { window, page, folder, server } = await served(files, { args: ['a.jsonl'] });
  await window.type('Length', '64');
  await window.choose('Bucket');
  await page.reload();
  await page.getByRole('radio', { name: 'Bucket', checked: true }).waitFor();
  await window.button('Undo').click();
  const before = await exported(window);
  expect(before.command).toContain('--strategy pad --length ids=64');

  const isKept = (text: string) => {
    const kept = path.join(folder, '.hemline/work');
    const file = readdirSync(kept).find((name) => name.endsWith('.json'))!;
    expect(readFileSync(path.join(kept, file), 'utf8')).toContain(text);
  };
  const other = await newWindow();
  await other.page.goto(server.address);
  await other.type('Length', '48');
  await other.type('Output folder', 'from-the-other-tab');
  await vi.waitFor(() => isKept('from-the-other-tab'), 20_000);
  await page.reload();
  await window.settled();
  expect(await exported(window)).toEqual(before);
  await other.page.close();
  await window.type('Output folder', 'from-the-first-tab');
  await vi.waitFor(() => isKept('from-the-first-tab'), 20_000);
  await page.close();
  await server.stop();

  const next = await newWindow();
  const restarted = await serverIn(folder, ['a.jsonl']);
  await next.page.goto(restarted.address);
  await next.page.getByText('The settings are as you left them').waitFor();
  expect((await exported(next)).command).toMatch(/from-the-first-tab .*--length ids=64/);
  await next.page.goto('about:blank');
  await restarted.stop();

  await next.page.goto((await serverIn(folder, ['b.jsonl'])).address);
  await next.button('Convert to 1 record').waitFor();
  await next.button('Undo').click();
  expect((await exported(next)).command).toContain('--length ids=64');
});

test('a page rejoins its conversion after a reload or a broken connection, and so does a new one', async () => {
  const folder = folderOf({ 'a.jsonl': TAGGED });
  const server = await serverIn(folder, ['a.jsonl']);
  const tunnel = await tunnelTo(server.address);
  const window = await newWindow();
  const { page } = window;
  const writing = page.getByText('Writing', { exact: true });
  await page.goto(tunnel.address);

  // The outcome is lost with the connection, and is told when that is back.
  await window.settled();
  tunnel.set('deaf');
  await window.button(/^Convert/).click();
  await vi.waitFor(() => expect(existsSync(path.join(folder, 'a-tfrecords'))).toBe(true), 30_000);
  tunnel.set('broken');
  await page.getByText('The conversion goes on if the server still runs').waitFor();
  await window.button('Cancel').click();
  await page.getByText('has not been cancelled yet').waitFor();
  tunnel.set('open');
  await page.getByRole('heading', { name: 'Wrote 400 records' }).waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);

  await window.type('Length', LONG_JOB);
  await window.type('Output folder', 'long');
  await window.button(/^Convert/).click();
  await writing.waitFor();
  await vi.waitFor(() => expect(entriesOf(folder).join()).toContain('long'), 30_000);
  const resume = pauseJobsOf(server);
  tunnel.set('broken');
  await page.getByRole('alert').waitFor();
  expect(await page.getByText(/conversion stopped|Try again/).count()).toBe(0);
  tunnel.set('open');
  await writing.waitFor();
  await page.reload();
  await writing.waitFor();
  expect(entriesOf(folder).filter((name) => name.includes('long'))).toHaveLength(1);

  const other = await newWindow();
  await other.page.goto(server.address);
  await other.button('Cancel').click();
  await other.page.getByText('Clearing up').waitFor();
  resume();
  await page.getByText('Cancelled. Nothing was written.').waitFor();
  expect(entriesOf(folder)).toEqual(['a-tfrecords', 'a.jsonl']);

  // What is changed without a connection reaches a new tab, which has no storage of its own.
  tunnel.set('broken');
  await page.getByRole('alert').waitFor();
  await window.type('Length', '77');
  await page.waitForFunction("localStorage.getItem('work')?.includes(',77,')");
  await page.evaluate('sessionStorage.clear()');
  await page.goto('about:blank');
  tunnel.set('open');
  await page.goto(tunnel.address);
  expect(await window.field('Length').inputValue()).toBe('77');
  await closeAfterOutage(window);
});

test('the result can be reached again, and speaks only of its own folder', async () => {
  const { window, page, folder } = await served({ 'a.jsonl': TAGGED }, { args: ['a.jsonl'] });
  const heading = (name: string) => page.getByRole('heading', { name }).waitFor();
  const output = await window.convert();
  await window.choose('Bucket');
  await window.slider('Bucket edge 1').waitFor();
  await window.button('Result').click();
  await heading('Wrote 400 records');
  await page.reload();
  await heading('Wrote 400 records');

  const source = path.join(folder, 'a.jsonl');
  writeFileSync(source, TAGGED + TAGGED);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    window.button('Export a report').click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(
    /pad: 400 records.*lengths in the folder.*Lengths of ids/s,
  );

  hemline(['convert', source, '-o', output, '--overwrite']);
  expect(manifestOf(output).ledger.records).toBe(800);
  await window.button('Verify').click();
  await page.getByText('Another output has replaced this one').waitFor();
  await window.button('Result').click();
  await heading('This folder holds 800 records');

  const [parts, merged] = [path.join(folder, 'parts'), path.join(folderOf(), 'merged')];
  for (const part of ['0', '1'])
    await runPart(path.join(output, 'pipeline.yaml'), `${part}/2`, {
      output: path.join(parts, part),
    });
  await merge(parts, { output: merged });
  await window.drop(path.join(parts, '0'));
  await page.getByRole('alert').getByText('hemline merge').waitFor();
  await window.button('Dismiss').click();

  rmSync(source);
  await window.drop(merged);
  await page
    .getByRole('group', { name: 'folder', exact: true })
    .getByText(/merged$/)
    .waitFor();
  await window.button('Verify').click();
  await page.getByText('Sound: 800 records').waitFor();
  expect(await faultsOf({ page }, 'opened-folder')).toEqual([]);
  await window.button('Recent files and examples').click();
  await window.button('Open').click();
  await window.field('Select a-tfrecords').check();
  await window.button('Open 1 item').click();
  await window.button('Verify').click();
  await page.getByText('Sound: 800 records').waitFor();
});

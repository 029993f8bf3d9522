import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { request, type OutgoingHttpHeaders } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { parse, stringify } from 'devalue';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { toDraft } from '../../../app/config/draft.js';
import { Caller } from '../../../app/session/channel.js';
import { startServer } from '../../renderer/driver.js';
import { entriesOf, LONG_JOB, TAGGED } from '../../renderer/fixture.js';
import { hemline, submit } from '../../support/calls.js';
import { folderOf } from '../../support/files.js';

async function running(files: Record<string, string> = {}, args: string[] = []) {
  const folder = folderOf(files);
  const server = await startServer(folder, args);
  onTestFinished(async () => {
    await server.stop();
  });
  const { origin, port, searchParams } = new URL(server.address);
  const token = searchParams.get('token')!;
  const begin = (method: string, where: string, query = {}, headers: OutgoingHttpHeaders = {}) =>
    request(`${origin}${where}?${new URLSearchParams({ token, ...query }).toString()}`, {
      method,
      headers,
    });
  const ask = async (...[method, where, query, headers]: Parameters<typeof begin>) => {
    const [response] = await once(
      begin(method, where, query, headers).end(method === 'PUT' ? '{"x":1}' : undefined),
      'response',
    );
    return { status: response.statusCode, body: await text(response) };
  };
  const connect = async (query = `?token=${token}`, headers = {}) => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/${query}`, { headers });
    await once(socket, 'open');
    const caller = new Caller((message) => socket.send(stringify(message)));
    socket.on('message', (message: Buffer) => caller.receive(parse(message.toString())));
    return { socket, caller };
  };
  return { folder, server, port, token, begin, ask, connect };
}

test('its first line is a loopback address with a token of its own', async () => {
  const [one, other] = [await running(), await running()];
  expect(one.server.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  expect(one.token).not.toBe(other.token);
  expect(await one.server.stop()).toBe(0);
});

test('every request needs the token, a loopback Host and its own Origin', async () => {
  const { ask, connect, token, port, folder } = await running();
  const page = await ask('GET', '/');
  const assets = [...page.body.matchAll(/"\.(\/[^?"]+)\?token=/g)].map((match) => match[1]);
  expect(assets).toHaveLength(2);
  const wrong = [
    [{ token: '' }, {}],
    [{ token: `${token.slice(1)}é` }, {}],
    [{ token: token.toUpperCase() }, {}],
    [{}, { host: `rebound.test:${port}` }],
    [{}, { host: `localhost.rebound.test:${port}` }],
    [{}, { origin: 'http://other.test' }],
    [{}, { origin: 'http://127.0.0.1:1' }],
    [{}, { origin: 'null' }],
  ] as const;
  for (const [query, headers] of wrong) {
    for (const where of ['/', ...assets])
      expect((await ask('GET', where, query, headers)).status).toBe(403);
    expect((await ask('POST', '/drop', query, headers)).status).toBe(403);
    const search = `?${new URLSearchParams({ token, ...query }).toString()}`;
    await expect(connect(search, headers)).rejects.toThrow('403');
  }
  expect(entriesOf(folder)).toEqual([]);

  const tunnel = { host: 'localhost:9000', origin: 'http://localhost:9000' };
  for (const where of assets) expect((await ask('GET', where, {}, tunnel)).status).toBe(200);
  expect((await ask('GET', '/..%2fbin/hemline.js')).status).toBe(404);
});

test('a dropped file keeps its name, in a folder that no other drop has', async () => {
  const { ask, folder } = await running({}, ['--uploads', 'in']);
  for (const number of ['1', '2']) {
    const { body: drop } = await ask('POST', '/drop');
    expect((await ask('PUT', '/drop', { drop, name: 'my data/é & 100%.jsonl' })).status).toBe(200);
    await ask('POST', '/drop', { drop });
    expect(readFileSync(path.join(folder, 'in', number, 'my data/é & 100%.jsonl'), 'utf8')).toBe(
      '{"x":1}',
    );
  }
});

test('nothing is written or removed outside an open drop', async () => {
  const { ask, folder } = await running({ 'keep/a.jsonl': '' });
  const { body: drop } = await ask('POST', '/drop');
  const keep = path.join(folder, 'keep');
  for (const query of [
    { drop, name: '../../keep/b' },
    { drop, name: '' },
    { drop: keep, name: 'b' },
  ])
    expect((await ask('PUT', '/drop', query)).status).toBe(400);
  await ask('DELETE', '/drop', { drop: keep });
  expect(readdirSync(keep)).toEqual(['a.jsonl']);
});

test('a drop past the limits is refused before any of it is sent', async () => {
  const { ask, folder } = await running();
  expect((await ask('POST', '/drop', { bytes: '2e12' })).body).toMatch(
    /2.0 TB, over the limit of 1.0 TB.*use Open/,
  );
  expect((await ask('POST', '/drop', { files: '1000001' })).body).toContain(
    'over the limit of 1,000,000',
  );
  expect(entriesOf(folder)).toEqual([]);
});

test('an upload that breaks off is removed', async () => {
  const { ask, begin, folder } = await running();
  const { body: drop } = await ask('POST', '/drop');
  const sending = begin('PUT', '/drop', { drop, name: 'a.jsonl' }).on('error', () => undefined);
  sending.write('{"x":1}\n');
  await vi.waitFor(
    () => expect(readFileSync(path.join(drop, 'a.jsonl'), 'utf8')).toBe('{"x":1}\n'),
    10_000,
  );
  sending.destroy();
  await vi.waitFor(() => expect(entriesOf(folder)).toEqual([]), 10_000);
});

test('a message that is no call ends only its own connection', async () => {
  const { connect } = await running();
  const [bad, good] = [await connect(), await connect()];
  bad.socket.send('nonsense');
  await once(bad.socket, 'close');
  await expect(good.caller.call('constructor', null)).rejects.toThrow(
    'There is no call constructor',
  );
  expect((await good.caller.call('start', null)).recent).toEqual([]);
});

test('a conversion outlives its connection, but not the server', async () => {
  const { connect, folder, server } = await running({ 'a.jsonl': TAGGED });
  const start = async (output: string, length: string) => {
    const { caller, socket } = await connect();
    const draft = toDraft({ sources: 'a.jsonl', output, length });
    await new Promise(
      (onUpdate) => void caller.call('convert', { draft }, { onUpdate }).catch(() => undefined),
    );
    return socket;
  };
  (await start('whole', '300')).terminate();
  await vi.waitFor(() => expect(existsSync(path.join(folder, 'whole'))).toBe(true), 30_000);
  await submit(path.join(folder, 'whole'));
  await start('stopped', LONG_JOB);
  await vi.waitFor(() => expect(entriesOf(folder)).toHaveLength(3), 30_000);
  expect(await server.stop()).toBe(0);
  expect(entriesOf(folder)).toEqual(['a.jsonl', 'whole']);
});

test('a conversion that is asked for twice runs once, and any connection may cancel it', async () => {
  const { connect, folder } = await running({ 'a.jsonl': TAGGED });
  const [one, other] = [(await connect()).caller, (await connect()).caller];
  const draft = toDraft({ sources: 'a.jsonl', output: 'out', length: LONG_JOB });
  const outcomes: Promise<string>[] = [];
  for (const caller of [one, other]) {
    await new Promise((onUpdate) =>
      outcomes.push(caller.call('convert', { id: 'a', draft }, { onUpdate }).catch(String)),
    );
  }
  await expect(other.call('convert', { id: 'b', draft })).rejects.toThrow('already writing out');
  expect((await other.call('start', null)).conversions).toEqual([{ id: 'a', draft }]);
  await other.call('cancel', { id: 'a' });
  expect(await Promise.all(outcomes)).toEqual(['Error: Cancelled.', 'Error: Cancelled.']);
  expect(entriesOf(folder)).toEqual(['a.jsonl']);
  await expect(one.call('rejoin', { id: 'a' })).rejects.toThrow('Cancelled.');
  await expect(one.call('rejoin', { id: 'b' })).rejects.toThrow('Hemline was restarted');
});

test('a port that is taken or is none is refused with its remedy', async () => {
  const { port, folder } = await running();
  const serve = (given: string) =>
    hemline(['serve', '--no-open', '--port', given], { HEMLINE_HOME: folder });
  expect(serve(port)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Choose another --port'),
  });
  expect(serve('70000')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('up to 65535'),
  });
});

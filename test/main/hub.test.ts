// Tokenizers by name, against a local server that answers as the Hugging Face Hub does.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI } from '../environment.js';
import { newOutput, rowsOf } from '../support/calls.js';
import { folderOf, jsonl } from '../support/files.js';

const COMMIT = 'a'.repeat(40);
const CACHED = 'models--org--model';
const tokenizer = (id: number) =>
  JSON.stringify({
    pre_tokenizer: { type: 'Whitespace' },
    model: { type: 'WordLevel', vocab: { '?': 0, a: id, filler: 9 }, unk_token: '?' },
  });
const CONFIG = '{"pad_token":"filler"}';

const model: http.RequestListener = ({ url }, response) =>
  response.end(url.endsWith('config.json') ? CONFIG : tokenizer(url.includes('/main/') ? 1 : 2));

function refuse(status: number, code?: string): http.RequestListener {
  return (_, response) => response.writeHead(status, code ? { 'x-error-code': code } : {}).end();
}

async function listen(answer = model, tls?: object) {
  const requests: http.IncomingMessage[] = [];
  const server = tls ? https.createServer(tls, answer) : http.createServer(answer);
  server.on('request', (request) => requests.push(request));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const address = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  return { server, address, requests };
}

function start(
  hub: { address: string },
  env: object = {},
  { settings = '', node = process.execPath } = {},
) {
  const output = newOutput();
  const step = `tokenize: {column: t, path: org/model${settings}}`;
  const child = spawn(
    node,
    [CLI, 'convert', jsonl({ t: 'a a' }, { t: 'a' }), '-o', output, '--step', step],
    {
      env: { PATH: process.env.PATH, HOME: folderOf(), HF_ENDPOINT: hub.address, ...env },
    },
  );
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]).then(
    async ([[status], stderr]) => ({
      status,
      stderr,
      output,
      ids: status === 0 ? (await rowsOf(output, { padded: true }))[1].t : stderr,
    }),
  );
  return { child, ended };
}

const run = (...args: Parameters<typeof start>) => start(...args).ended;

function certificate() {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(folderOf(), name));
  const request =
    'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], {
    stdio: 'ignore',
  });
  return { file: cert, tls: { key: readFileSync(key), cert: readFileSync(cert) } };
}

test('a tokenizer is fetched once, and each revision has its own place in the cache', async () => {
  const [hub, home] = [await listen(), { HOME: folderOf() }];
  for (let round = 0; round < 2; round++) {
    expect((await run(hub, home)).ids).toEqual([1, 9]);
    const { ids, output } = await run(hub, home, { settings: ', revision: refs/pr/3' });
    expect(ids).toEqual([2, 9]);
    expect(readFileSync(path.join(output, 'pipeline.yaml'), 'utf8')).toContain(
      'revision: refs/pr/3',
    );
  }
  expect(hub.requests.map(({ url }) => path.dirname(url))).toEqual(
    ['main', 'main', 'refs%2Fpr%2F3', 'refs%2Fpr%2F3'].map((own) => `/org/model/resolve/${own}`),
  );
});

test.each([
  [{}, 'Bearer saved'],
  [{ HF_TOKEN: 'given' }, 'Bearer given'],
  [{ HF_HUB_DISABLE_IMPLICIT_TOKEN: '1' }, undefined],
])('with a saved login and %j, the Hub gets %s, and its file server nothing', async (env, sent) => {
  const files = await listen();
  const hub = await listen(({ url }, response) =>
    response.writeHead(302, { location: files.address + url }).end(),
  );
  expect((await run(hub, { HF_HOME: folderOf({ token: 'saved\n' }), ...env })).ids).toEqual([1, 9]);
  expect([hub, files].map(({ requests }) => requests[1].headers.authorization)).toEqual([
    sent,
    undefined,
  ]);
});

test("huggingface_hub's cache is used, and only what it lacks is fetched", async () => {
  const main = {
    [`hub/${CACHED}/refs/main`]: COMMIT,
    [`hub/${CACHED}/snapshots/${COMMIT}/tokenizer.json`]: tokenizer(5),
  };
  const whole = folderOf({
    ...main,
    [`hub/${CACHED}/snapshots/${COMMIT}/tokenizer_config.json`]: CONFIG,
  });
  const withNoConfig = folderOf({
    ...main,
    [`hub/${CACHED}/.no_exist/${COMMIT}/tokenizer_config.json`]: '',
  });
  const hub = await listen();
  expect((await run(hub, { HF_HOME: whole })).ids).toEqual([5, 9]);
  const pinned = { settings: `, revision: ${COMMIT}` };
  expect((await run(hub, { HF_HUB_CACHE: path.join(whole, 'hub') }, pinned)).ids).toEqual([5, 9]);
  expect((await run(hub, { HF_HOME: withNoConfig })).ids).toEqual([5, 0]);
  expect(await run(hub, { HF_HOME: folderOf(main), HF_HUB_OFFLINE: '1' })).toMatchObject({
    ids: [5, 0],
    stderr: expect.stringContaining('lacks the tokenizer_config.json'),
  });
  expect((await run(hub, { HF_HUB_OFFLINE: 'true' })).stderr).toContain('HF_HUB_OFFLINE forbids');
  expect(hub.requests).toEqual([]);
  expect((await run(hub, { HF_HOME: folderOf(main) })).ids).toEqual([5, 9]);
  expect(hub.requests.map(({ url }) => path.basename(url))).toEqual(['tokenizer_config.json']);
});

test('HTTP_PROXY is used, unless NO_PROXY names the host', async () => {
  const [hub, proxy] = [await listen(), await listen()];
  await run(hub, { HTTP_PROXY: proxy.address });
  expect([hub.requests.length, proxy.requests[1].url]).toEqual([
    0,
    `${hub.address}/org/model/resolve/main/tokenizer.json`,
  ]);
  await run(hub, { HTTP_PROXY: proxy.address, NO_PROXY: '127.0.0.1' });
  expect([hub.requests.length, proxy.requests.length]).toEqual([2, 2]);
});

test("on Electron's Node, the system's authorities are trusted, through HTTPS_PROXY too", async () => {
  const { file, tls } = certificate();
  const [hub, proxy] = [await listen(model, tls), await listen()];
  let tunnels = 0;
  proxy.server.on('connect', (_, socket) => {
    tunnels++;
    const onward = net.connect(hub.server.address().port, '127.0.0.1');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    for (const end of [socket, onward]) end.on('error', () => undefined);
    socket.pipe(onward).pipe(socket);
  });
  const how = { node: process.env.HEMLINE_NODE_24 };
  expect((await run(hub, {}, how)).stderr).toContain('self-signed certificate');
  // On Linux this variable names the system's store.
  expect((await run(hub, { SSL_CERT_FILE: file }, how)).ids).toEqual([1, 9]);
  expect((await run(hub, { SSL_CERT_FILE: file, HTTPS_PROXY: proxy.address }, how)).ids).toEqual([
    1, 9,
  ]);
  expect(tunnels).toBe(2);
});

const onlyConfig: http.RequestListener = (request, response) =>
  (request.url.endsWith('config.json') ? model : refuse(404))(request, response);

test.each<[string, http.RequestListener, object, RegExp]>([
  ['a gated model', refuse(401, 'GatedRepo'), {}, /is gated. Accept its terms.*set HF_TOKEN/],
  [
    'a gated model, with a token',
    refuse(403, 'GatedRepo'),
    { HF_TOKEN: 'x' },
    /the token in HF_TOKEN gives no access/,
  ],
  [
    'a model without the file',
    refuse(404, 'EntryNotFound'),
    {},
    /has no tokenizer.json.*save_pretrained/,
  ],
  ["a mirror's model without the file", onlyConfig, {}, /has no tokenizer.json/],
  ['an unknown name', refuse(401), {}, /no model of that name.*private/],
  ["a mirror's unknown name", refuse(404), {}, /no tokenizer of that name/],
  ['an unknown revision', refuse(404, 'RevisionNotFound'), {}, /has no revision main/],
  ['a busy Hub', refuse(503), {}, /HTTP 503.*later/],
  ['a login page', (_, response) => response.end('<html>'), {}, /not JSON/],
  ['a reset connection', ({ socket }) => socket.resetAndDestroy(), {}, /ECONNRESET.*HTTPS_PROXY/],
  ['a silent Hub', () => undefined, { HF_HUB_DOWNLOAD_TIMEOUT: '1' }, /Timeout/],
])('%s is told as such', async (_, answer, env, message) => {
  expect(await run(await listen(answer), env)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
});

test('SIGTERM ends a stalled fetch', async () => {
  const hub = await listen((_, response) => response.write('{'));
  const { child, ended } = start(hub, { HF_HUB_DOWNLOAD_TIMEOUT: '1000' });
  await vi.waitFor(() => expect(hub.requests).toHaveLength(1), 30_000);
  child.kill('SIGTERM');
  expect(await ended).toMatchObject({ status: 143 });
});

test.each([
  [{ path: import.meta.filename, revision: 'v1' }, 'only a model on the Hub has revisions'],
  [{ path: 'org/model', revision: '../other' }, 'expected a branch, a tag or a commit hash'],
])('%j is refused', async (settings, message) => {
  await expect(
    rowsOf(jsonl({ t: 'a' }), { steps: [{ tokenize: { column: 't', ...settings } }] }),
  ).rejects.toThrow(message);
});

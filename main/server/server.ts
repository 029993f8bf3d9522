// `hemline serve`: the page over HTTP, the calls over a WebSocket, and dropped files by PUT.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { WebSocketServer, type WebSocket } from 'ws';
import { codeOf, DataError, HemlineError, messageOf } from '../../app/base/errors.js';
import { explained } from '../../app/system/os-errors.js';
import { Memory } from '../host/memory.js';
import { readPageFiles } from '../host/page-files.js';
import type { Platform } from '../host/platform.js';
import { WindowHost } from '../host/window-host.js';
import { forkJobs } from '../jobs/fork.js';
import { Drops } from './drops.js';
import { addressOf, makeToken, refusalOf } from './guard.js';

const LOOPBACK = '127.0.0.1';
const USUAL_PORT = 8737;

export interface ServeSettings {
  sources: string[];
  /** Defaults to the usual port or, if that is taken, to a free one. */
  port?: number;
  uploads: string;
}

export interface Server {
  /** The server's URL, including the access token. */
  address: string;
  close(): Promise<void>;
}

function answer(response: ServerResponse, status: number, text = ''): void {
  const headers = { 'content-type': 'text/plain; charset=utf-8', 'cache-control': 'no-store' };
  response.writeHead(status, { ...headers, 'x-content-type-options': 'nosniff' }).end(text);
}

/**
 * Handles /drop. A POST with `bytes` and `files` begins an upload, a PUT adds a file to it, a POST
 * with `drop` completes it, and a DELETE discards it.
 */
async function takeDrop(drops: Drops, request: IncomingMessage, url: URL): Promise<string> {
  const [drop, name] = [url.searchParams.get('drop') ?? '', url.searchParams.get('name') ?? ''];
  const stated = (key: string): number => Number(url.searchParams.get(key)) || 0;
  if (request.method === 'POST' && drop === '')
    return drops.begin(stated('bytes'), stated('files'));
  if (request.method === 'POST') drops.finish(drop);
  else if (request.method === 'PUT')
    await drops.add(drop, name, request, Number(request.headers['content-length'] ?? 0));
  else await drops.discard(drop);
  return '';
}

export async function serve({ sources, port, uploads }: ServeSettings): Promise<Server> {
  const token = makeToken();
  const files = readPageFiles();
  const page = files.get('/')!;
  page.body = page.body.replace(/(src|href)="\.\/[^"]+/g, `$&?token=${token}`);
  const folder = process.cwd();
  const platform: Platform = {
    folder,
    uploads: path.resolve(uploads),
    spawn: forkJobs(folder),
    memory: new Memory(),
    firstPaths: () => sources,
  };
  const drops = new Drops(platform.uploads!);
  const host = new WindowHost(platform);

  // A file of many gigabytes may take longer to send than any limit would allow.
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    const refusal = refusalOf(request, token);
    const url = addressOf(request);
    const file = request.method === 'GET' ? files.get(url?.pathname ?? '') : undefined;
    if (refusal) answer(response, 403, refusal);
    else if (file) response.writeHead(200, file.headers).end(file.body);
    else if (url?.pathname !== '/drop' || !['POST', 'PUT', 'DELETE'].includes(request.method!))
      answer(response, 404, 'There is nothing here.');
    else {
      explained(() => takeDrop(drops, request, url), uploads).then(
        (text) => answer(response, 200, text),
        (error: unknown) =>
          answer(response, error instanceof HemlineError ? 400 : 500, messageOf(error)),
      );
    }
  });

  function connect(socket: WebSocket): void {
    const connection = host.connect((message) => socket.send(message));
    socket.on('message', (message: Buffer) => {
      try {
        connection.receive(message.toString());
      } catch {
        socket.close(1007);
      }
    });
    socket.on('error', () => socket.terminate());
    socket.on('close', () => connection.leave());
  }
  const sockets = new WebSocketServer({ noServer: true });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (refusalOf(request, token)) socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    else sockets.handleUpgrade(request, socket, head, connect);
  });

  try {
    await once(server.listen(port ?? USUAL_PORT, LOOPBACK), 'listening');
  } catch (error) {
    if (port !== undefined) {
      throw new DataError(
        `Port ${port} cannot be used (${codeOf(error)}). Choose another --port, or 0 for a free one.`,
      );
    }
    await once(server.listen(0, LOOPBACK), 'listening');
  }
  return {
    address: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
      await Promise.all([drops.discardAll(), host.close()]);
    },
  };
}

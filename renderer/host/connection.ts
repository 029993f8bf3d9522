// The page's one way to its host: the desktop's bridge, or else a socket to `hemline serve`.
import { parse, stringify } from 'devalue';
import type { DesktopBridge, HostEvent, Reply } from '../../app/session/api.js';
import { Caller } from '../../app/session/channel.js';

export const bridge = (window as { hemline?: DesktopBridge }).hemline;

let onEvent: (event: HostEvent) => void;
let socket: Promise<WebSocket> | undefined;

/** An address on the server, with the token that every request needs. */
export function serverAddress(path: string, query: Record<string, string> = {}): string {
  const token = new URLSearchParams(location.search).get('token') ?? '';
  return `${location.origin}${path}?${new URLSearchParams({ ...query, token }).toString()}`;
}

function receive(text: string): void {
  const message = parse(text) as Reply | HostEvent;
  if ('id' in message) host.receive(message);
  else onEvent(message);
}

function connect(): Promise<WebSocket> {
  const opening = new WebSocket(serverAddress('/').replace(/^http/, 'ws'));
  opening.addEventListener('message', ({ data }) => receive(data as string));
  opening.addEventListener('close', () => {
    socket = undefined;
    host.abandon(
      'The connection to `hemline serve` is lost. Check that it and any tunnel still run. ' +
        'While it does, a conversion goes on to its end.',
    );
  });
  return new Promise((resolve) => opening.addEventListener('open', () => resolve(opening)));
}

/** After a lost connection, the next call connects again. */
export const host = new Caller((request) => {
  if (bridge) bridge.send(stringify(request));
  else void (socket ??= connect()).then((open) => open.send(stringify(request)));
});

export function listen(listener: (event: HostEvent) => void): void {
  onEvent = listener;
  bridge?.listen(receive);
}

// The page's one way to its host: the desktop's bridge, or else a socket to `hemline serve`.
import { parse, stringify } from 'devalue';
import { create } from 'zustand';
import type { DesktopBridge, HostEvent, Reply } from '../../app/session/api.js';
import { Caller } from '../../app/session/channel.js';

export const bridge = (window as { hemline?: DesktopBridge }).hemline;

const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [250, 3000];
/** The codes with which the server closes a socket for a message that it will never take. */
const REFUSALS = [1007, 1009];

export const useConnection = create(() => ({ isLost: false }));

let onEvent: (event: HostEvent) => void;
let socket: WebSocket | undefined;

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

function connect(retryMs = FIRST_RETRY_MS): WebSocket {
  const opening = new WebSocket(serverAddress('/').replace(/^http/, 'ws'));
  opening.addEventListener('message', ({ data }) => receive(data as string));
  opening.addEventListener('open', () => {
    retryMs = FIRST_RETRY_MS;
    host.resend();
    useConnection.setState({ isLost: false });
  });
  opening.addEventListener('close', ({ code }) => {
    if (REFUSALS.includes(code))
      host.abandon('`hemline serve` refused a request as too large or as damaged.');
    useConnection.setState({ isLost: true });
    setTimeout(() => (socket = connect(Math.min(retryMs * 2, LONGEST_RETRY_MS))), retryMs);
  });
  return opening;
}

/**
 * A lost connection fails no call. The calls wait, and are sent again once it is back, so each must
 * be safe to repeat.
 */
export const host = new Caller((request) => {
  if (bridge) bridge.send(stringify(request));
  else if ((socket ??= connect()).readyState === WebSocket.OPEN) socket.send(stringify(request));
});

export function listen(listener: (event: HostEvent) => void): void {
  onEvent = listener;
  bridge?.listen(receive);
}

import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port is accepted, since a tunnel may forward the server to a different one. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

export function makeToken(): string {
  return randomBytes(24).toString('base64url');
}

export function addressOf(request: IncomingMessage): URL | null {
  return URL.parse(request.url ?? '', 'http://localhost');
}

/** Why a request may not be answered, or nothing where it may. */
export function refusalOf(request: IncomingMessage, token: string): string | undefined {
  const { host = '', origin } = request.headers;
  // Any other host name may be DNS rebinding: a foreign page whose name resolves to this machine.
  if (!LOOPBACK_HOST.test(host)) return 'Hemline answers only at localhost. Use an SSH tunnel.';
  if (origin !== undefined && origin !== `http://${host}`)
    return 'Hemline answers only its own page.';
  const given = Buffer.from(addressOf(request)?.searchParams.get('token') ?? '');
  return given.length === token.length && timingSafeEqual(given, Buffer.from(token))
    ? undefined
    : 'This address lacks the right token. Open the one that `hemline serve` printed.';
}

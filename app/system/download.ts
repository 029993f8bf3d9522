// One GET request, as a company's network needs it: through its proxy, and trusting its certificates.
import tls from 'node:tls';

export interface Download {
  status: number;
  headers: Pick<Headers, 'get'>;
  bytes: Uint8Array;
}

export interface DownloadOptions {
  headers: Record<string, string>;
  /** How long the server may send nothing. */
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Node's authorities and the system's. Before 22.15 Node cannot list them, and trusts its own. */
function trustedAuthorities(): string[] | undefined {
  const { getCACertificates } = tls as { getCACertificates?: (store: string) => string[] };
  return getCACertificates && ['default', 'system'].flatMap((store) => getCACertificates(store));
}

/** Node's own `fetch` ignores HTTP_PROXY, HTTPS_PROXY and NO_PROXY, so this is undici's. */
export async function download(
  url: string,
  { headers, timeoutMs, signal }: DownloadOptions,
): Promise<Download> {
  // This makes Node set up its own `fetch`, whose connections undici would otherwise take over.
  Response.error();
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  const trust = { ca: trustedAuthorities() };
  const dispatcher = new EnvHttpProxyAgent({
    connect: trust,
    proxyTls: trust,
    requestTls: trust,
    // Proxies allow tunnels only for HTTPS.
    proxyTunnel: false,
    headersTimeout: timeoutMs,
    bodyTimeout: timeoutMs,
  });
  try {
    const response = await fetch(url, { headers, signal, dispatcher });
    const bytes = new Uint8Array(await response.arrayBuffer());
    return { status: response.status, headers: response.headers, bytes };
  } finally {
    await dispatcher.destroy();
  }
}

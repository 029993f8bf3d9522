// A conversion is the host's. The page starts or rejoins one, and shows what the host says of it.
import type { CallOptions, Output } from '../../app/session/api.js';
import { problemOfCall } from '../../app/session/channel.js';
import { host, useConnection } from '../host/connection.js';
import { pacer } from './pace.js';
import { showResult } from './results.js';
import { breachOf, getState, isLocked, planOf, setState, type State } from './store.js';

const UNSEEN =
  'The conversion goes on if the server still runs. Its progress shows once the connection is back.';
const UNSENT = 'The conversion has not been cancelled yet. It will be once the connection is back.';

export function canConvert(state: State): boolean {
  const { draft, data, pending, isOffline } = state;
  const planned = data.phase === 'ready' && !pending && planOf(state) !== undefined;
  return planned && !draft!.histogram && !breachOf(state) && !isLocked(state) && !isOffline;
}

/** Without a connection, the last figures must not be shown as if they were current. */
function showWaiting(): void {
  const { conversion, isOffline } = getState();
  if (conversion.phase !== 'running') return;
  const waiting = conversion.cancelling ? UNSENT : UNSEEN;
  const progress = { phase: 'write', done: 0, total: 0, unit: 'records', waiting } as const;
  setState({ conversion: { ...conversion, progress: isOffline ? progress : undefined } });
}

export function followConnection(): void {
  useConnection.subscribe(({ isLost }) => {
    setState({ isOffline: isLost });
    showWaiting();
  });
}

async function watch(
  id: string,
  call: (options: Pick<CallOptions<'convert'>, 'onUpdate'>) => Promise<Output<'convert'>>,
): Promise<void> {
  const pace = pacer();
  setState({ conversion: { phase: 'running', id, cancelling: false } });
  try {
    const { seconds, ...result } = await call({
      onUpdate: (progress) =>
        setState(({ conversion }) => ({ conversion: { ...conversion, progress: pace(progress) } })),
    });
    showResult(result, seconds);
  } catch (error) {
    setState({ conversion: { phase: 'failed', problem: problemOfCall(error) } });
  }
}

/** Starts a conversion. `once` holds settings that apply to this conversion only. */
export async function convert(once: { overwrite?: boolean } = {}): Promise<void> {
  const { draft, data } = getState();
  // A field with rejected text does not show the setting in effect, so focus it and do not convert.
  const refused = document.querySelector<HTMLElement>('[aria-invalid=true]');
  refused?.focus();
  if (refused || data.phase !== 'ready' || !canConvert(getState())) return;
  const id = crypto.randomUUID();
  const input = { id, draft: { ...draft!, ...once }, stamp: data.overview.stamp };
  await watch(id, (options) => host.call('convert', input, options));
}

export function rejoin(id: string): Promise<void> {
  return watch(id, (options) => host.call('rejoin', { id }, options));
}

/** The conversion stays `running` until the host says that it has cleared up, or has finished. */
export function cancelConversion(): void {
  const { conversion, isOffline } = getState();
  if (conversion.phase !== 'running') return;
  setState({ conversion: { ...conversion, cancelling: true } });
  if (isOffline) showWaiting();
  host.call('cancel', { id: conversion.id }).catch(() => undefined);
}

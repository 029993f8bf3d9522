import { problemOfCall } from '../../app/session/channel.js';
import { host } from '../host/connection.js';
import { pacer } from './pace.js';
import { breachOf, getState, isLocked, planOf, setState, type State } from './store.js';

let stop: AbortController | undefined;

export function canConvert(state: State): boolean {
  const { draft, data, pending } = state;
  const planned = data.phase === 'ready' && !pending && planOf(state) !== undefined;
  return planned && !draft!.histogram && !breachOf(state) && !isLocked(state);
}

/** Starts a conversion. `once` holds settings that apply to this conversion only. */
export async function convert(once: { overwrite?: boolean } = {}): Promise<void> {
  const { draft, data } = getState();
  // A field with rejected text does not show the setting in effect, so focus it and do not convert.
  const refused = document.querySelector<HTMLElement>('[aria-invalid=true]');
  refused?.focus();
  if (refused || data.phase !== 'ready' || !canConvert(getState())) return;
  const { signal } = (stop = new AbortController());
  const pace = pacer();
  const started = performance.now();
  setState({ conversion: { phase: 'running', cancelling: false } });
  try {
    const result = await host.call(
      'convert',
      { draft: { ...draft!, ...once }, stamp: data.overview.stamp },
      {
        signal,
        onUpdate: (progress) =>
          setState({
            conversion: { phase: 'running', progress: pace(progress), cancelling: signal.aborted },
          }),
      },
    );
    setState({
      conversion: { phase: 'done', result, seconds: (performance.now() - started) / 1000 },
    });
  } catch (error) {
    setState({ conversion: { phase: 'failed', problem: problemOfCall(error) } });
  }
}

/** The conversion stays `running` until it has cleared up. */
export function cancelConversion(): void {
  const { conversion } = getState();
  if (conversion.phase !== 'running') return;
  setState({ conversion: { ...conversion, cancelling: true } });
  stop!.abort();
}

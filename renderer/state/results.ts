// The last output folder that the window wrote or opened, which stays within reach.
import { DataError } from '../../app/base/errors.js';
import { fingerprint } from '../../app/config/forms.js';
import type { Converted } from '../../app/session/api.js';
import { host } from '../host/connection.js';
import { getState, setState } from './store.js';

/** Differs for another output in the same place. */
export function stampOf({ shards, checksums }: Converted): string {
  return fingerprint([
    shards.map(({ name, bytes, checksum }) => [name, bytes, checksum]),
    checksums,
  ]);
}

export function showResult(result: Converted, seconds?: number): void {
  setState({
    conversion: { phase: 'done', result, seconds },
    written: { folder: result.output, stamp: stampOf(result), seconds },
  });
}

/** Shows what the folder holds now, and says so if that is not what the window last saw there. */
export async function openResult(folder: string): Promise<void> {
  const result = await host.call('result', { folder });
  const { written, draft, conversion } = getState();
  if (!draft || conversion.phase === 'running') return;
  const earlier = written?.folder === result.output ? written : undefined;
  const isSame = earlier?.stamp === stampOf(result);
  showResult(result, isSame ? earlier.seconds : undefined);
  if (earlier && !isSame)
    setState({ note: { text: `${folder} has been replaced. This is what it holds now.` } });
}

/** Fails if the folder no longer holds the output that `result` describes. */
export async function checkResult(result: Converted): Promise<void> {
  const now = await host.call('result', { folder: result.output });
  if (stampOf(now) !== stampOf(result))
    throw new DataError(
      'Another output has replaced this one in the folder. Result, at the top, shows the new one.',
    );
}

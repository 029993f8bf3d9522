import { useEffect, useState, type ReactNode } from 'react';
import { counted, grouped } from '../../app/base/wording.js';
import type { Draft } from '../../app/config/draft.js';
import type { Output } from '../../app/session/api.js';
import { problemOfCall } from '../../app/session/channel.js';
import { host } from '../host/connection.js';
import { getState } from '../state/store.js';
import { plainMessage } from './control-names.js';

function describe({ skipped, of }: Output<'skipped'>): string {
  const rows =
    skipped > of ? counted(skipped, 'row') : `${grouped(skipped)} of ${counted(of, 'row')}`;
  return `Skipping would leave out ${rows}.`;
}

/**
 * Says how many rows skipping would lose, which the error for the first of them cannot. It counts
 * once, and stops counting when it is removed.
 */
export function SkippedCount({ id }: { id: string }): ReactNode {
  const [text, setText] = useState('Counting the rows that skipping would leave out…');
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    void host
      .call('skipped', { draft: getState().draft as Draft }, { signal })
      .then(
        describe,
        (error) => `Skipping would not be enough. ${plainMessage(problemOfCall(error).message)}`,
      )
      .then((told) => signal.aborted || setText(told));
    return () => stop.abort();
  }, []);
  return (
    <p id={id}>
      <strong>{text}</strong>
    </p>
  );
}

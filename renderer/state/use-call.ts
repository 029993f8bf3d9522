import { useEffect, useRef, useState } from 'react';
import type { Problem } from '../../app/base/errors.js';
import type { Draft } from '../../app/config/draft.js';
import { fingerprint } from '../../app/config/forms.js';
import type { CallName, Input, Output, Update } from '../../app/session/api.js';
import { problemOfCall } from '../../app/session/channel.js';
import { host } from '../host/connection.js';
import { useStore } from './store.js';

export interface Called<Name extends CallName> {
  /** The last answer, which stays while a newer one is on its way. */
  output?: Output<Name>;
  /** The input that `output` answers. */
  input?: Input<Name>;
  problem?: Problem;
  pending: boolean;
  /** The latest report of the call that is under way. */
  update?: Update<Name>;
}

/**
 * Calls the host whenever `input` changes, and not at all without one. At most one call is under
 * way, so a drag leaves no queue behind it.
 */
export function useCall<Name extends CallName>(
  name: Name,
  input: Input<Name> | undefined,
): Called<Name> {
  const key = input === undefined ? undefined : fingerprint(input);
  const [answer, setAnswer] = useState<Omit<Called<Name>, 'pending'> & { key?: string }>({});
  const [update, setUpdate] = useState<Update<Name>>();
  const isBusy = useRef(false);

  // Forget the key while there is no input: the rows may be read again meanwhile, and the same
  // input must then be sent again.
  if (key === undefined && answer.key !== undefined) setAnswer({ ...answer, key });

  useEffect(() => {
    if (isBusy.current || input === undefined || key === answer.key) return;
    isBusy.current = true;
    void host
      .call(name, input, { onUpdate: setUpdate })
      .then(
        (output) => ({ key, input, output }),
        (error: unknown) => ({ key, problem: problemOfCall(error) }),
      )
      .then((next) => {
        isBusy.current = false;
        setUpdate(undefined);
        setAnswer(next);
      });
  }, [name, key, input, answer]);

  const pending = key === undefined || key !== answer.key;
  return { ...answer, problem: pending ? undefined : answer.problem, pending, update };
}

/**
 * The settings under which the rows were read, once they have been. A call that needs only the rows
 * takes these, and so is not made again when a line moves.
 */
export function useRowsDraft(): Draft | undefined {
  return useStore(({ data, upload }) =>
    data.phase === 'ready' && !upload ? data.draft : undefined,
  );
}

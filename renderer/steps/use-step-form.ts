// A form's texts are held here until together they make a step. The host, which knows the kinds, judges them.
import { useRef, useState } from 'react';
import type { Problem } from '../../app/base/errors.js';
import { fingerprint } from '../../app/config/forms.js';
import type { StepItem } from '../../app/config/step-item.js';
import type { FormEdits, StepForm } from '../../app/session/api.js';
import { host } from '../host/connection.js';
import { attempt } from '../state/opening.js';
import { useCall } from '../state/use-call.js';

export interface FormState {
  form?: StepForm;
  /** Why the item has no form at all. */
  problem?: Problem;
  edits?: FormEdits;
  edit: (edits: FormEdits) => void;
  /** The step that the form's texts make at this moment, if they make one. */
  stepNow: () => Promise<StepItem | undefined>;
}

/** `onStep` gets each sound step that the edits make, and the item that it takes the place of. */
export function useStepForm(
  item: StepItem,
  onStep?: (form: StepForm, before: StepItem) => void,
): FormState {
  const key = fingerprint(item);
  const [held, setHeld] = useState<{ of: string; edits?: FormEdits }>({ of: key });
  if (held.of !== key) setHeld({ of: key });
  const edits = held.of === key ? held.edits : undefined;
  const { output: form, problem } = useCall('stepForm', { item, edits });
  const typed = useRef(held);
  /** A second edit may be on its way before the first has changed `item`. */
  const latest = useRef<{ of: string; item: StepItem }>(undefined);

  const edit = (next: FormEdits): void => {
    setHeld((typed.current = { of: key, edits: next }));
    if (!onStep) return;
    if (!edits) latest.current = undefined;
    // This has a call of its own, since leaving a field often closes its form as well.
    void attempt(async () => {
      const made = await host.call('stepForm', { item, edits: next });
      if (made.item === undefined) return;
      onStep(made, latest.current?.of === key ? latest.current.item : item);
      latest.current = { of: key, item: made.item };
    });
  };
  const stepNow = async (): Promise<StepItem | undefined> => {
    const now = typed.current.of === key ? typed.current.edits : undefined;
    return (await host.call('stepForm', { item, edits: now })).item;
  };
  return { form, problem, edits, edit, stepNow };
}

// The form of a step that is not yet in the list. Nothing runs until it is added.
import { useState, type ReactNode } from 'react';
import { Select } from '../controls/fields.js';
import { host } from '../host/connection.js';
import { attempt } from '../state/opening.js';
import { useCall } from '../state/use-call.js';
import { useColumnChoices } from './column-choices.js';
import { StepFields } from './step-fields.js';
import { useStepForm } from './use-step-form.js';
import type { StepItem } from '../../app/config/step-item.js';

interface NewStepProps {
  /** How many steps will come before it. */
  after: number;
  onAdd: (item: StepItem) => void;
  onCancel: () => void;
}

function KindForm({ kind, after, onAdd, onCancel }: NewStepProps & { kind: string }): ReactNode {
  const state = useStepForm(kind);
  const columns = useColumnChoices(after);
  const [isTried, setTried] = useState(false);
  const add = async (): Promise<void> => {
    const { item } = await host.call('stepForm', { item: kind, edits: state.edits });
    if (item === undefined) setTried(true);
    else onAdd(item);
  };
  return (
    <>
      <StepFields {...state} columns={columns} isQuiet={!isTried} />
      {state.form && (
        <p className="muted">
          For example, <code>{state.form.example}</code>
        </p>
      )}
      <div className="buttons">
        <button type="button" className="primary" onClick={() => void attempt(add)}>
          Add step
        </button>
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </>
  );
}

export function NewStep(props: NewStepProps): ReactNode {
  const [kind, setKind] = useState('filter');
  const { output: kinds = [{ kind }] } = useCall('stepKinds', null);
  return (
    <div className="step-form new" role="group" aria-label={`New step ${props.after + 1}`}>
      <Select
        label="Kind"
        value={kind}
        options={kinds.map((own) => [own.kind, own.kind])}
        onChange={setKind}
      />
      <KindForm key={kind} kind={kind} {...props} />
    </div>
  );
}

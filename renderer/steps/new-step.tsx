// The form of a step that is not yet in the list. Nothing runs until it is added.
import { useState, type MouseEvent, type ReactNode } from 'react';
import type { StepItem } from '../../app/config/step-item.js';
import { Select } from '../controls/fields.js';
import { attempt } from '../state/opening.js';
import { useCall } from '../state/use-call.js';
import { useColumnChoices } from './column-choices.js';
import { StepFields } from './step-fields.js';
import { useStepForm } from './use-step-form.js';

interface NewStepProps {
  /** How many steps will come before it. */
  after: number;
  onAdd: (item: StepItem) => void;
  onCancel: () => void;
}

/** Leaving a field may show or hide its error, which would move the button from under the press. */
function keepFocusInField(press: MouseEvent): void {
  press.preventDefault();
}

function KindForm({ kind, after, onAdd, onCancel }: NewStepProps & { kind: string }): ReactNode {
  const state = useStepForm(kind);
  const columns = useColumnChoices(after);
  const [isTried, setTried] = useState(false);
  const add = async (button: HTMLElement): Promise<void> => {
    // This commits the field that is being typed in.
    button.focus();
    const item = await state.stepNow();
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
      <div className="buttons" onMouseDown={keepFocusInField}>
        <button
          type="button"
          className="primary"
          onClick={({ currentTarget }) => void attempt(() => add(currentTarget))}
        >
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
      <h3>New step {props.after + 1}</h3>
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

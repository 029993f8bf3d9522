// One step in the list: its switch, its rows in and out, and its form while it is chosen.
import { ArrowDown, ArrowUp, X } from 'lucide-react';
import { useId, type KeyboardEvent, type ReactNode } from 'react';
import { grouped } from '../../app/base/wording.js';
import { stepText } from '../../app/config/step-item.js';
import type { StepLine } from '../../app/config/step-lines.js';
import { describeCauses } from '../../app/plan/ledger.js';
import type { StepResult } from '../../app/session/api.js';
import { TextInput } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { choose, useChosen, useFailedStep } from './chosen-step.js';
import { useColumnChoices } from './column-choices.js';
import { removeStep, replaceStep, switchStep } from './step-edits.js';
import { StepFields } from './step-fields.js';
import { useStepForm } from './use-step-form.js';
import type { ResultOf } from './use-step-results.js';

export interface LineProps {
  line: StepLine;
  at: number;
  isLast: boolean;
  result?: StepResult;
  resultOf: ResultOf;
  onMove: (to: number) => void;
}

/** A learned vocabulary makes a step's text as long as the vocabulary. */
const LONGEST_TEXT = 200;

function Counts({ at, result, resultOf }: LineProps & { result: StepResult }): ReactNode {
  const { ledger } = result;
  const causes = Object.entries(ledger.removed).filter(([, rows]) => rows > 0);
  const found = describeCauses({ ...ledger, removed: {} });
  return (
    <p className="muted" data-figure="step">
      {resultOf === 'sample' && 'Sample: '}
      {grouped(ledger.rowsIn)} → {grouped(ledger.rowsOut)} rows
      {causes.map(([cause, rows]) => {
        const text = describeCauses({ ...ledger, removed: { [cause]: rows }, found: {} });
        return (
          <span key={cause}>
            {' · '}
            {resultOf !== 'earlier' ? (
              <button
                type="button"
                className="link"
                title="List these rows"
                onClick={() => choose(at, cause)}
              >
                {text}
              </button>
            ) : (
              text
            )}
          </span>
        );
      })}
      {found && ` · ${found}`}
    </p>
  );
}

function LineForm({ line: { item, after }, at, isLast, result, onMove }: LineProps): ReactNode {
  const state = useStepForm(item, (form, before) => replaceStep(at, before, form.item!));
  const columns = useColumnChoices(after);
  const id = useId();
  return (
    <div className="step-form">
      <div className="cluster tight">
        <IconButton
          icon={ArrowUp}
          label="Move up (Alt+↑)"
          disabled={at === 0}
          onClick={() => onMove(at - 1)}
        />
        <IconButton
          icon={ArrowDown}
          label="Move down (Alt+↓)"
          disabled={isLast}
          onClick={() => onMove(at + 1)}
        />
      </div>
      <StepFields {...state} columns={columns} chosen={result?.chosen}>
        <div className="step-field">
          <label htmlFor={id}>The whole step</label>
          <div className="field-row">
            <TextInput
              id={id}
              value={stepText(item)}
              onCommit={(text) => text.trim() && replaceStep(at, item, text.trim())}
            />
          </div>
        </div>
      </StepFields>
    </div>
  );
}

export function StepLineView(props: LineProps): ReactNode {
  const { line, at, isLast, result, onMove } = props;
  const isChosen = useChosen((chosen) => chosen.line === at);
  const hasFailed = useFailedStep() === line.after && line.isOn;
  const text = stepText(line.item).slice(0, LONGEST_TEXT);
  const name = line.isOn ? `step ${line.after + 1}` : text;
  const onKeyDown = (event: KeyboardEvent): void => {
    // The focus passes to the next step, which a held key would remove too.
    if (['Delete', 'Backspace'].includes(event.key) && !event.repeat) removeStep(at);
    if (!event.altKey || !['ArrowUp', 'ArrowDown'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'ArrowUp' ? at > 0 : !isLast)
      onMove(event.key === 'ArrowUp' ? at - 1 : at + 1);
  };
  return (
    <>
      <input
        type="checkbox"
        aria-label={`Run ${name}`}
        title="Switch this step on or off"
        checked={line.isOn}
        onChange={({ target }) => switchStep(at, target.checked)}
      />
      <button
        type="button"
        className="line"
        draggable
        aria-expanded={isChosen}
        aria-keyshortcuts="Alt+ArrowUp Alt+ArrowDown Delete"
        data-number={line.isOn ? line.after + 1 : undefined}
        onClick={() => choose(isChosen ? undefined : at)}
        onKeyDown={onKeyDown}
      >
        <code title={text}>{text}</code>
      </button>
      <IconButton icon={X} label={`Remove ${name}`} onClick={() => removeStep(at)} />
      {!line.isOn && <p className="muted">Switched off</p>}
      {hasFailed && <p className="lost-text">This step fails</p>}
      {result && !hasFailed && <Counts {...props} result={result} />}
      {isChosen && <LineForm {...props} />}
    </>
  );
}

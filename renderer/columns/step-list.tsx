// The job's steps in their order, each with the rows that it gets and gives.
import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { grouped } from '../../app/base/wording.js';
import { stepText } from '../../app/config/step-item.js';
import { describeCauses } from '../../app/plan/ledger.js';
import type { Overview } from '../../app/session/api.js';
import { TextInput } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { change } from '../state/history.js';
import { useDraft, useStore } from '../state/store.js';

type StepResult = NonNullable<Overview['steps']>[number];

/** A learned vocabulary makes a step's text as long as the vocabulary. */
const LONGEST_TEXT = 200;

function StepForm({ summary, fields }: StepResult): ReactNode {
  return (
    <div className="step-form">
      <p className="muted">{summary}</p>
      <dl>
        {fields.map(({ name, help, value }) => (
          <div key={name} title={help}>
            <dt>{name}</dt>
            <dd className={value === undefined ? 'muted' : undefined}>{value ?? 'not set'}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

function StepLine(props: {
  text: string;
  number: number;
  result?: StepResult;
  onRemove: () => void;
}): ReactNode {
  const { text, number, result } = props;
  const [isOpen, setOpen] = useState(false);
  const causes = result && describeCauses(result.ledger);
  return (
    <li>
      <button
        type="button"
        className="line"
        aria-expanded={isOpen && !!result}
        onClick={() => setOpen(!isOpen)}
      >
        <code title={text}>{text}</code>
        {result && (
          <span className="muted" data-figure="step">
            {grouped(result.ledger.rowsIn)} → {grouped(result.ledger.rowsOut)} rows
            {causes && ` · ${causes}`}
          </span>
        )}
      </button>
      <IconButton icon={X} label={`Remove step ${number}`} onClick={props.onRemove} />
      {isOpen && result && <StepForm {...result} />}
    </li>
  );
}

export function StepList(): ReactNode {
  const { steps, histogram } = useDraft();
  // While the steps run again, the old counts would stand beside the wrong steps.
  const results = useStore(({ data }) =>
    data.phase === 'ready' ? data.overview.steps : undefined,
  );
  if (histogram) return null;
  return (
    <section aria-labelledby="steps-title" className="steps" data-setting="steps">
      <h2 id="steps-title" className="eyebrow">
        Steps
      </h2>
      {steps.length > 0 && (
        <ol>
          {steps.map((item, index) => (
            <StepLine
              key={index}
              text={stepText(item).slice(0, LONGEST_TEXT)}
              number={index + 1}
              result={results?.[index]}
              onRemove={() => change({ steps: steps.toSpliced(index, 1) })}
            />
          ))}
        </ol>
      )}
      <TextInput
        aria-label="Add a step"
        value=""
        placeholder="Add, as in filter: n > 2"
        onCommit={(text) => text.trim() && change({ steps: [...steps, text.trim()] })}
      />
    </section>
  );
}

// The job's steps in their order, each with the rows that it gets and gives.
import { Plus } from 'lucide-react';
import { memo, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { StepItem } from '../../app/config/step-item.js';
import { TextInput } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { useStore } from '../state/store.js';
import { choose, stepsThrough, useChosen, useStepLines } from './chosen-step.js';
import { NewStep } from './new-step.js';
import { addStep, moveStep } from './step-edits.js';
import { StepLineView } from './step-line.js';
import { useStepResults } from './use-step-results.js';

export const StepList = memo(function StepList(): ReactNode {
  const lines = useStepLines();
  const isHistogram = useStore(({ draft }) => draft?.histogram);
  const { results, resultOf } = useStepResults();
  const chosen = useChosen(({ line }) => line);
  /** Where the step whose form is being filled in will go. */
  const [newAt, setNewAt] = useState<number>();
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  const section = useRef<HTMLElement>(null);
  if (isHistogram) return null;

  /** The lines are drawn by their places, so the focus must be taken along to the new one. */
  const withFocus = (edit: () => void, selector: string): void => {
    flushSync(edit);
    section.current!.querySelector<HTMLElement>(selector)?.focus();
  };
  const move = (from: number, to: number): void => {
    const label = document.activeElement?.closest('.step-form') && document.activeElement.ariaLabel;
    const control = label ? `[aria-label="${CSS.escape(label)}"]` : '.line';
    withFocus(() => moveStep(from, to), `li:nth-child(${to + 1}) ${control}`);
  };
  const begin = (): void => {
    setNewAt(chosen === undefined ? lines.length : chosen + 1);
    choose(undefined);
  };
  const at = Math.min(newAt ?? 0, lines.length);
  const add = (item: StepItem): void => {
    setNewAt(undefined);
    addStep(at, item);
    choose(undefined);
  };

  return (
    <section ref={section} aria-labelledby="steps-title" className="steps" data-setting="steps">
      <div className="cluster tight">
        <h2 id="steps-title" className="eyebrow">
          Steps
        </h2>
        <IconButton
          icon={Plus}
          label={chosen === undefined ? 'New step' : 'New step after the chosen one'}
          onClick={() => withFocus(begin, '.new select')}
        />
      </div>
      {lines.length > 0 && (
        <ol onDragEnd={() => setDrag(undefined)}>
          {lines.map((line, index) => (
            <li
              key={index}
              className={line.isOn ? undefined : 'off'}
              data-drop={
                drag?.to === index && drag.from !== index
                  ? drag.from < index
                    ? 'below'
                    : 'above'
                  : undefined
              }
              onDragStart={({ target }) => {
                if (target instanceof HTMLButtonElement) setDrag({ from: index, to: index });
              }}
              onDragOver={(event) => {
                if (!drag) return;
                event.preventDefault();
                if (drag.to !== index) setDrag({ ...drag, to: index });
              }}
              onDrop={() => drag && move(drag.from, index)}
            >
              <StepLineView
                {...{ line, resultOf }}
                at={index}
                isLast={index === lines.length - 1}
                result={line.isOn ? results[line.after] : undefined}
                onMove={(to) => move(index, to)}
              />
            </li>
          ))}
        </ol>
      )}
      {newAt === undefined ? (
        <TextInput
          aria-label="Add a step"
          value=""
          placeholder="Add, as in filter: n > 2"
          onCommit={(text) => text.trim() && addStep(lines.length, text.trim())}
        />
      ) : (
        <NewStep
          after={stepsThrough(lines[at - 1])}
          onAdd={(item) => withFocus(() => add(item), `li:nth-child(${at + 1}) .line`)}
          onCancel={() => withFocus(() => setNewAt(undefined), '.icon')}
        />
      )}
    </section>
  );
});

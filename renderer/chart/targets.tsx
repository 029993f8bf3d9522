import { memo, useState, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import type { RowFilter } from '../../app/config/advice.js';
import { listRows } from '../state/store.js';
import { KEY_STEPS } from './arrow-keys.js';

export interface Target {
  label: string;
  title: string;
  filter: RowFilter;
  style: CSSProperties;
  /** Its tip opens to the left, to stay within the chart. */
  isRight: boolean;
}

const STEPS: typeof KEY_STEPS = { ...KEY_STEPS, Home: -Infinity, End: Infinity };

/** A button over each bar or cell, which lists its rows. The buttons share one tab stop. */
export const Targets = memo(function Targets(props: {
  label: string;
  targets: readonly Target[];
}): ReactNode {
  const { label, targets } = props;
  const [stop, setStop] = useState(0);
  const within = (index: number): number => Math.max(0, Math.min(targets.length - 1, index));
  const move = (event: KeyboardEvent<HTMLElement>): void => {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    (event.currentTarget.children[within(within(stop) + step)] as HTMLElement).focus();
  };
  return (
    <div className="targets" role="toolbar" aria-label={label} onKeyDown={move}>
      {targets.map((target, index) => (
        <button
          key={index}
          type="button"
          className={target.isRight ? 'right' : undefined}
          style={target.style}
          aria-label={target.label}
          tabIndex={index === within(stop) ? 0 : -1}
          onFocus={() => setStop(index)}
          onClick={() => listRows(target.title, target.filter)}
        />
      ))}
    </div>
  );
});

import {
  memo,
  useState,
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react';
import { counted } from '../../app/base/wording.js';
import type { RowFilter } from '../../app/config/advice.js';
import { listRows } from '../state/store.js';
import type { Track } from '../state/tracks.js';
import { KEY_STEPS } from './arrow-keys.js';
import { share, spanText } from './plot.js';
import type { Bin, LengthScale } from './scale.js';

export interface Target {
  label: string;
  title: string;
  filter: RowFilter;
  style: CSSProperties;
  /** Its tip opens to the left, to stay within the chart. */
  isRight: boolean;
}

export function barTargets(track: Track, bins: readonly Bin[], scale: LengthScale): Target[] {
  return bins.map(({ from, to, count }): Target => {
    const span = { column: track.column, axis: track.axis, from, to };
    const [left, right] = [scale.at(from - 0.5), scale.at(to + 0.5)];
    return {
      label: `Length ${spanText([from, to])}: ${counted(count, track.jagged ? 'list' : 'row')}`,
      title: `${track.label}: length ${spanText([from, to])}`,
      filter: track.jagged ? { kind: 'lists', span } : { kind: 'longest', spans: [span] },
      style: { left: share(left), width: share(right - left), top: 0, height: '100%' },
      isRight: left > 0.5,
    };
  });
}

const STEPS: typeof KEY_STEPS = { ...KEY_STEPS, Home: -Infinity, End: Infinity };

/** Passes a click on a line to the bar or the cell that lies under it. */
export function clickTargetAt({ clientX, clientY }: MouseEvent): void {
  const under = document.elementsFromPoint(clientX, clientY);
  under.find((element): element is HTMLElement => element.matches('.targets > button'))?.click();
}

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

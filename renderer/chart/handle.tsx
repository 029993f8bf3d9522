import { X } from 'lucide-react';
import { useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { grouped } from '../../app/base/wording.js';
import type { Draft } from '../../app/config/draft.js';
import { beginGesture, change } from '../state/history.js';
import { KEY_STEPS } from './arrow-keys.js';
import { share } from './plot.js';
import type { LengthScale } from './scale.js';

export interface HandleProps {
  label: string;
  kind: 'length' | 'edge';
  value: number;
  min: number;
  max: number;
  step: number;
  /** The value that the End key sets. */
  end?: number;
  scale: LengthScale;
  vertical?: boolean;
  /**
   * The handle's number would overlap a neighbour's, so it shows only while the handle is in use.
   */
  crowded?: boolean;
  edit(draft: Draft, value: number): Draft;
  onRemove?(): void;
  /** The scale must not change between the start of a drag and its end. */
  onDragging(dragging: boolean): void;
}

/** A line at a width, to move by mouse or keyboard. */
export function Handle(props: HandleProps): ReactNode {
  const { label, kind, value, min, max, step, scale, vertical } = props;
  const drag = useRef<(event: PointerEvent) => void>(undefined);
  const snap = (length: number): number =>
    Math.max(min, Math.min(max, Math.round(length / step) * step));

  function grab(event: PointerEvent<HTMLElement>): void {
    if (event.button !== 0) return;
    const box = event.currentTarget.closest('.overlay')!.getBoundingClientRect();
    const placeOf = ({ clientX, clientY }: PointerEvent): number =>
      vertical ? (box.bottom - clientY) / box.height : (clientX - box.left) / box.width;
    const grip = placeOf(event) - Math.max(0, Math.min(1, scale.at(value + 0.5)));
    const move = beginGesture();
    drag.current = (moved) => {
      const place = Math.max(0, Math.min(1, placeOf(moved) - grip));
      const next = snap(scale.lengthAt(place) - 0.5);
      move((draft) => (next === value ? draft : props.edit(draft, next)));
    };
    event.currentTarget.setPointerCapture(event.pointerId);
    props.onDragging(true);
  }

  function press(event: KeyboardEvent): void {
    const { key, shiftKey } = event;
    const steps = (KEY_STEPS[key] ?? NaN) * (shiftKey ? 10 : 1);
    const next = { Home: min, End: props.end ?? max }[key] ?? snap(value + steps * step);
    if (key === 'Delete' || key === 'Backspace') props.onRemove?.();
    else if (Number.isNaN(next)) return;
    else change((draft) => props.edit(draft, next));
    event.preventDefault();
  }

  const place = scale.at(value + 0.5);
  const beyond = place > 1 ? ' ›' : '';
  const offset = share(Math.max(0, Math.min(1, place)));
  const classes = ['handle', kind, vertical && 'vertical', props.crowded && 'crowded'];
  return (
    <div
      className={classes.filter(Boolean).join(' ')}
      style={vertical ? { bottom: offset } : { left: offset }}
    >
      <div
        role="slider"
        tabIndex={0}
        aria-label={label}
        aria-orientation={vertical ? 'vertical' : 'horizontal'}
        aria-valuenow={value}
        aria-valuemin={min}
        aria-valuemax={max}
        onPointerDown={grab}
        onPointerMove={(event) => drag.current?.(event)}
        onLostPointerCapture={() => {
          drag.current = undefined;
          props.onDragging(false);
        }}
        onKeyDown={press}
      >
        <span>{`${place < 0 ? '‹ ' : ''}${grouped(value)}${beyond}`}</span>
      </div>
      {props.onRemove && (
        <button
          type="button"
          tabIndex={-1}
          aria-label={`Remove ${label}`}
          onClick={() => props.onRemove!()}
        >
          <X size={11} />
        </button>
      )}
    </div>
  );
}

import { X } from 'lucide-react';
import { useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { grouped } from '../../app/base/wording.js';
import type { Draft } from '../../app/config/draft.js';
import { beginGesture, change } from '../state/history.js';
import { KEY_STEPS } from './arrow-keys.js';
import { placeIn, share } from './plot.js';
import { inView, type LengthScale } from './scale.js';
import { clickTargetAt } from './targets.js';

/** A press that moves less than this is a click. */
const SLIP_PIXELS = 3;
/**
 * A line that is out of view waits at the border. Its value jumps once it is pulled in, so that
 * takes a longer move, and pushing it back restores the value.
 */
const PULL_PIXELS = 24;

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
  /** Keeps the × in sight after the pointer has left the line, so that it can be reached. */
  showsRemove?: boolean;
  onPointedAt?: () => void;
  /** The scale must not change between the start of a drag and its end. */
  onDragging(dragging: boolean): void;
}

/** A line at a width, to move by mouse or keyboard. */
export function Handle(props: HandleProps): ReactNode {
  const { label, kind, value, min, max, step, scale, vertical } = props;
  const drag = useRef<(event: PointerEvent) => void>(undefined);
  const hasMoved = useRef(false);
  const snap = (length: number): number =>
    Math.max(min, Math.min(max, Math.round(length / step) * step));

  const place = scale.at(value + 0.5);
  const isOutside = place !== inView(place);

  function grab(event: PointerEvent<HTMLElement>): void {
    if (event.button !== 0) return;
    const box = event.currentTarget.closest('.overlay')!.getBoundingClientRect();
    const grip = placeIn(box, event, vertical) - inView(place);
    const move = beginGesture();
    hasMoved.current = false;
    drag.current = (moved) => {
      const to = inView(placeIn(box, moved, vertical) - grip);
      const pixels = Math.abs(to - inView(place)) * (vertical ? box.height : box.width);
      const stays = isOutside ? pixels < PULL_PIXELS : !hasMoved.current && pixels < SLIP_PIXELS;
      hasMoved.current ||= !stays;
      const next = stays ? value : snap(scale.lengthAt(to) - 0.5);
      move((draft) => (next === value ? draft : props.edit(draft, next)));
    };
    event.currentTarget.setPointerCapture(event.pointerId);
    props.onDragging(true);
  }

  function press(event: KeyboardEvent): void {
    const { key, shiftKey } = event;
    const steps = (KEY_STEPS[key] ?? NaN) * (shiftKey ? 10 : 1);
    const next = { Home: min, End: props.end ?? max }[key] ?? snap(value + steps * step);
    if (key === 'Delete' || key === 'Backspace') {
      // The focus passes to the next edge, which a held key would remove too.
      if (!event.repeat) props.onRemove?.();
    } else if (Number.isNaN(next)) return;
    else change((draft) => props.edit(draft, next));
    event.preventDefault();
  }

  const beyond = place > 1 ? ' ›' : '';
  const offset = share(inView(place));
  const classes = [
    'handle',
    kind,
    vertical && 'vertical',
    props.crowded && 'crowded',
    isOutside && 'outside',
    props.showsRemove && 'shows-remove',
  ];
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
        onPointerEnter={props.onPointedAt}
        onPointerDown={grab}
        onClick={(event) => hasMoved.current || clickTargetAt(event)}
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

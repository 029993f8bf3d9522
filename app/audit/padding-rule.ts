// The ways to tell a row's real items from its padding.
import type { Items, Probe } from './items.js';

export type PaddingRule =
  | { by: 'mask'; column: string }
  | { by: 'length'; column: string; left: boolean }
  | { by: 'value'; column: string; left: boolean; value: Probe };

export type Span = [start: number, end: number];

/**
 * The span of real items in a row whose padded length is `length`, or undefined if the rule does
 * not apply to the row.
 */
export function realSpan(
  rule: PaddingRule,
  items: Items,
  row: number,
  length: number,
): Span | undefined {
  const fromCount = (real: number, left: boolean): Span =>
    left ? [length - real, length] : [0, real];
  if (rule.by === 'length') {
    const real = items.valueAt(row);
    const fits = typeof real === 'number' && Number.isInteger(real) && real >= 0 && real <= length;
    return fits ? fromCount(real, rule.left) : undefined;
  }
  if (items.length(row) !== length) return undefined;
  const strip = (value: Probe, left: boolean): Span => {
    let real = length;
    for (; real > 0; real--) {
      const item = left ? length - real : real - 1;
      if (!items.holdOnly(row, item, item + 1, value)) break;
    }
    return fromCount(real, left);
  };
  if (rule.by === 'value') return strip(rule.value, rule.left);
  return [strip(0, false), strip(0, true)].find(([start, end]) =>
    items.holdOnly(row, start, end, 1),
  );
}

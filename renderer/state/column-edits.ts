// What the controls of one column do to the settings.
import type { Dtype } from '../../app/columns/dtype.js';
import { isSelected } from '../../app/columns/names.js';
import type { Draft } from '../../app/config/draft.js';
import { fingerprint } from '../../app/config/forms.js';
import type { Transform } from '../../app/config/transforms.js';
import type { ShapeSetting } from '../../app/config/values.js';
import { bucketAxes, withoutAxisNumber } from '../../app/plan/shapes.js';
import { askedLength, groupOf } from './layout.js';

function withEntry<Value>(map: Map<string, Value>, key: string, value?: Value): Map<string, Value> {
  const next = new Map(map);
  if (value === undefined) next.delete(key);
  else next.set(key, value);
  return next;
}

/**
 * A group has one length on its first varying axis. This gives all of `columns` that length, taken
 * from the first of them that has one set.
 */
function withOneLength(draft: Draft, columns: readonly string[]): Draft {
  if (!columns.some((name) => draft.length.named.has(name))) return draft;
  const length = askedLength(draft, columns, 0);
  const named = new Map(draft.length.named);
  for (const name of columns) named.set(name, [length, ...(named.get(name)?.slice(1) ?? [])]);
  return { ...draft, length: { ...draft.length, named } };
}

/** `all` are the names of all the columns, in their order. */
export function withKept(
  draft: Draft,
  all: readonly string[],
  detected: readonly string[][],
  name: string,
  kept: boolean,
): Draft {
  const columns = all.filter((other) => (other === name ? kept : isSelected(other, draft.columns)));
  // A table's unnamed index is read only where it is named.
  const needsNames = columns.length < all.length || draft.columns?.[0] === 'column0';
  const mates = groupOf(draft, detected, name).filter((other) => other !== name);
  const next = {
    ...(draft.length.named.has(name) ? withOneLength(draft, [...mates, name]) : draft),
    columns: needsNames ? columns : undefined,
  };
  const bucketed = bucketAxes(draft.bucketBy, all).some(
    (axis) => axis === name || withoutAxisNumber(axis) === name,
  );
  if (kept || !bucketed) return next;
  return { ...next, bucketBy: undefined, widths: undefined, otherWidths: undefined };
}

export function withDtype(draft: Draft, name: string, dtype?: Dtype): Draft {
  return {
    ...draft,
    dtype: withEntry(draft.dtype, name, dtype),
    detected: draft.detected.filter((other) => other !== name),
  };
}

/** Resets the layout settings that a change to the column's shape or content makes stale. */
function remade(draft: Draft, name: string): Draft {
  return {
    ...withPadValue(draft, name),
    length: { ...draft.length, named: withEntry(draft.length.named, name) },
    axes: draft.axes && withEntry(draft.axes, name),
    widths: undefined,
    otherWidths: undefined,
    bucketBy: undefined,
  };
}

export function withShape(draft: Draft, name: string, shape?: ShapeSetting): Draft {
  return { ...remade(draft, name), shape: withEntry(draft.shape, name, shape) };
}

export function withUnpadRule(draft: Draft, name: string, rule?: string): Draft {
  return {
    ...remade(draft, name),
    unpadBy: withEntry(draft.unpadBy, name, rule),
    unpadValue: withEntry(draft.unpadValue, name),
  };
}

export function withTransforms(draft: Draft, name: string, steps: Transform[]): Draft {
  if (fingerprint(steps) === fingerprint(draft.transform.get(name) ?? [])) return draft;
  const kinds = (chain: Transform[] = []): string => chain.map(({ kind }) => kind).join();
  // Another tokenizer, or other settings of a transform, leave the column's axes as they were.
  if (kinds(steps) === kinds(draft.transform.get(name))) {
    const axes = draft.axes && withEntry(draft.axes, name);
    return { ...draft, transform: withEntry(draft.transform, name, steps), axes };
  }
  // If the column has a `shape`, its dtype says how to read the raw bytes, so it is kept.
  const next = remade(draft.shape.has(name) ? draft : withDtype(draft, name), name);
  return {
    ...next,
    transform: withEntry(draft.transform, name, steps.length > 0 ? steps : undefined),
  };
}

export function withPadValue(draft: Draft, name: string, value?: string): Draft {
  const named = withEntry(draft.padValue.named, name, value);
  return { ...draft, padValue: { ...draft.padValue, named } };
}

export function withVerbatim(draft: Draft, name: string, verbatim: boolean): Draft {
  const others = draft.verbatim.filter((other) => other !== name);
  return { ...draft, verbatim: verbatim ? [...others, name] : others };
}

/**
 * Moves a column into the group of `partner`, and gives it that group's length if one is set.
 * Without `partner`, the column leaves its group.
 */
export function withPartner(
  draft: Draft,
  detected: readonly string[][],
  name: string,
  partner?: string,
): Draft {
  const groups = (draft.group ?? detected).map((names) => names.filter((other) => other !== name));
  if (partner !== undefined) {
    const joined = groups.find((names) => names.includes(partner));
    if (joined) joined.push(name);
    else groups.push([partner, name]);
  }
  const next = {
    ...draft,
    group: groups.filter((names) => names.length > 1),
    otherWidths: undefined,
  };
  return partner === undefined ? next : withOneLength(next, groupOf(next, [], name));
}

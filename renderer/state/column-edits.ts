// What the controls of one column do to the settings.
import type { Dtype } from '../../app/columns/dtype.js';
import { isSelected } from '../../app/columns/names.js';
import type { Draft } from '../../app/config/draft.js';

function withEntry<Value>(map: Map<string, Value>, key: string, value?: Value): Map<string, Value> {
  const next = new Map(map);
  if (value === undefined) next.delete(key);
  else next.set(key, value);
  return next;
}

/** `all` are the names of all the columns, in their order. */
export function withKept(draft: Draft, all: readonly string[], name: string, kept: boolean): Draft {
  const columns = all.filter((other) => (other === name ? kept : isSelected(other, draft.columns)));
  // A table's unnamed index is read only where it is named.
  const needsNames = columns.length < all.length || draft.columns?.[0] === 'column0';
  const next = { ...draft, columns: needsNames ? columns : undefined };
  const bucketed = draft.bucketBy === name || draft.bucketBy?.replace(/@\d+$/, '') === name;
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

export function withPadValue(draft: Draft, name: string, value?: string): Draft {
  const named = withEntry(draft.padValue.named, name, value);
  return { ...draft, padValue: { ...draft.padValue, named } };
}

export function withVerbatim(draft: Draft, name: string, verbatim: boolean): Draft {
  const others = draft.verbatim.filter((other) => other !== name);
  return { ...draft, verbatim: verbatim ? [...others, name] : others };
}

/** Puts a column in the group of `partner`, whose length it then takes, or in none. */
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
  const named = partner === undefined ? draft.length.named : withEntry(draft.length.named, name);
  return {
    ...draft,
    group: groups.filter((names) => names.length > 1),
    length: { ...draft.length, named },
    otherWidths: undefined,
  };
}

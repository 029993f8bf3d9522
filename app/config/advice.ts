// What a message carries beside its text, for a window to act on.
import type { Fix } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import { isWithin } from '../columns/names.js';
import type { Config, Settings } from './schema.js';
import { keysWhere } from './settings/table.js';

declare module '../base/errors.js' {
  interface SettingsChange extends Settings {}
}

/** The lengths from `from` to `to`, both included, on one axis of a column. */
export interface LengthSpan {
  column: string;
  axis: number;
  from: number;
  to: number;
}

export type RowFilter =
  | { kind: 'all' }
  | { kind: 'skipped' }
  /** What the plan does to a row. */
  | { kind: 'cut' | 'dropped' | 'divided' }
  /** Rows with any list in the span. */
  | { kind: 'lists'; span: LengthSpan }
  /** Rows whose longest lists are in all the spans. */
  | { kind: 'longest'; spans: LengthSpan[] }
  | { kind: 'nulls' | 'empty' | 'not-finite' | 'rounded' | 'stray-text'; column: string };

export interface Notice {
  text: string;
  /** The column that the notice is about. The notice is dropped when that column is left out. */
  column?: string;
  rows?: RowFilter;
  fixes?: Fix[];
}

/** The one fix that changes no setting. */
export const READ_AGAIN: Fix = { label: 'Read them again', change: {} };
export const SKIP_BAD_ROWS: Fix = { label: 'Skip such rows', change: { badRows: 'skip' } };
export const USE_BUCKETS: Fix = { label: 'Use buckets', change: { strategy: 'bucket' } };
export const PART_GROUPS: Fix = { label: 'Separate the groups', change: { group: [] } };
export const USE_CPU: Fix = { label: 'Use the CPU', change: { device: 'cpu' } };
export const STRIP_PADDING: Fix = { label: 'Strip the padding', change: { unpad: true } };
export const USE_NATIVE: Fix = {
  label: 'Use the native engine',
  change: { engine: 'native', device: 'auto' },
};
/** Resets every setting that names a column. */
export const FORGET_COLUMNS: Fix = {
  label: "Reset the columns' settings",
  change: Object.fromEntries(
    keysWhere(({ namesColumns }) => namesColumns).map((key) => [key, undefined]),
  ),
};
export const RELEASE_AXES: Fix = {
  label: 'Take the shapes from the data',
  change: { axes: undefined, otherWidths: undefined },
};

export function readAs(column: string, dtype: 'string' | 'uint64' | 'float64'): Fix {
  return {
    label: `Read ${quoted(column)} as ${dtype}`,
    change: { dtype: new Map([[column, dtype]]) },
  };
}

/** A fix that leaves `column` out, or no fix if that would leave none of `names`. */
export function leaveOut(column: string, names: readonly string[]): Fix[] {
  const columns = names.filter((name) => !isWithin(name, column));
  return columns.length > 0 ? [{ label: `Leave out ${quoted(column)}`, change: { columns } }] : [];
}

/** A fix that draws no shares. The splits that have files of their own stay. */
export function removeShares({ split }: Config): Fix {
  const placed = new Map([...split].filter(([, part]) => typeof part !== 'number'));
  return {
    label: 'Draw no shares',
    change: { split: placed, stratify: undefined, keepTogether: undefined },
  };
}

// Decides which columns are already padded. Stripping a real value is worse than leaving padding
// in, so a column counts as padded only on good evidence. docs/strategies.md has the rules.
import { IGNORED_LABEL } from '../base/conventions.js';
import { quoted } from '../base/wording.js';
import type { ColumnInfo, Dataset } from '../columns/dataset.js';
import type { Job } from '../system/job.js';
import { shortFloat32 } from '../values/cell.js';
import {
  gatherEvidence,
  isBinary,
  isMaskName,
  type AlignedColumns,
  type Trial,
} from './evidence.js';
import type { Probe } from './items.js';

/** A value counts as padding only if at most this share of the real items also hold it. */
const MOST_LOOKALIKES = 0.1;
/** The runs of that value at the ends of rows must also be this long on average. */
const LEAST_RUN = 1.5;
/**
 * A column may use another column's padding rule if that rule finds at least this share of the
 * padding that the column's own rule finds.
 */
const NEARLY_ALIGNED = 0.8;

export interface ColumnAudit {
  name: string;
  /** The length of its first axis, or null if that differs between rows. */
  length: number | null;
  cells: number;
  paddingCells: number;
  /** Present if the column is padded. `rule` is in the syntax of `unpad-by`. */
  padding?: { rule: string; value: string; side: 'left' | 'right' | 'both' };
  /** It is not padded but is as long as a padded column, so stripping would misalign the two. */
  leftBehind?: true;
  /** Why the column is judged to be padded or not. */
  reason: string;
}

export function probeText({ dtype }: ColumnInfo, value: Probe): string {
  if (typeof value === 'string') return Buffer.from(value, 'latin1').toString();
  if (Object.is(value, -0)) return '-0.0';
  return String(
    dtype === 'float32' && typeof value === 'number' && Number.isFinite(value)
      ? shortFloat32(value)
      : value,
  );
}

/**
 * Whether `column` confirms the trial's rule: it holds one value wherever the rule finds padding,
 * and it is real data. Masks, constant columns, and padding of nulls or of the ignored label
 * confirm nothing.
 */
function confirmsRule(column: ColumnInfo, { followers }: Trial): boolean {
  const [min, max] = column.range ?? [0, 1];
  return (
    followers.has(column.name) &&
    ![IGNORED_LABEL, null].includes(followers.get(column.name)!.value as number | null) &&
    !isBinary(column) &&
    min !== max
  );
}

function standsOut({ amounts, padding, paddedRows, real, lookalikes }: Trial): boolean {
  return (
    amounts.size > 1 &&
    real > 0 &&
    padding >= paddedRows * LEAST_RUN &&
    lookalikes <= real * MOST_LOOKALIKES
  );
}

/** For each column that is padded, by name, the trial whose rule locates its padding. */
function assign({ columns, trials }: AlignedColumns): Map<string, Trial> {
  const found = trials.filter(({ fits, padding }) => fits && padding > 0);
  const confirmed = found.filter((trial) =>
    columns.some((column) => column.name !== trial.rule.column && confirmsRule(column, trial)),
  );
  // Rules from a mask or a length. One is rejected if another mask marks its padding as real.
  const stated = confirmed.filter(
    ({ rule, followers }) =>
      rule.by !== 'value' &&
      ![...followers].some(([name, { value }]) => isMaskName(name) && value === 1),
  );
  const assigned = new Map<string, Trial>();
  const follow = (
    choose: (column: ColumnInfo, among: (trials: Trial[]) => Trial[]) => Trial | undefined,
  ): void => {
    for (const column of columns.filter(({ name }) => !assigned.has(name))) {
      const trial = choose(column, (all) =>
        all.filter(({ followers }) => followers.has(column.name)),
      );
      if (trial) assigned.set(column.name, trial);
    }
  };
  follow((column, among) => {
    const own = among(stated);
    const most = own.toSorted((a, b) => b.padding - a.padding)[0];
    return (
      own.find(({ rule }) => rule.column === column.name) ??
      (most && confirmsRule(column, most) ? most : own[0])
    );
  });
  if (stated.length === 0 && allReal(trials)) return assigned;

  const byValue = found.filter(
    (trial) => trial.rule.by === 'value' && standsOut(trial) && !assigned.has(trial.rule.column),
  );
  const leads = byValue.filter(
    ({ rule, followers }) => followers.get(rule.column)!.value !== IGNORED_LABEL,
  );
  const ownOf = (all: Trial[], name: string): Trial | undefined =>
    all.filter(({ rule }) => rule.column === name).toSorted((a, b) => b.padding - a.padding)[0];
  const best = leads.filter((trial) => trial === ownOf(leads, trial.rule.column));
  // Where the pad value is also the end-of-sequence token, the first one in a row is real. Labels
  // show this: their run of ignored labels is shorter, by up to one item a row.
  const closings = found.filter(
    ({ rule, followers, padding }) =>
      rule.by === 'value' &&
      rule.value === IGNORED_LABEL &&
      !assigned.has(rule.column) &&
      best.some(
        (lead) =>
          followers.has(lead.rule.column) &&
          padding >= lead.padding - lead.paddedRows &&
          padding < lead.padding,
      ),
  );
  follow(({ name }, among) => {
    const own = ownOf(best, name)?.padding ?? 0;
    const near = among(best).filter(({ padding }) => padding >= own * NEARLY_ALIGNED);
    return [...near, ...among(closings)].toSorted((a, b) => a.padding - b.padding)[0];
  });
  // If a rule's own column was assigned another rule, the columns that use the first switch too.
  for (const [name, first] of assigned) {
    let trial = first;
    while (trial.rule.by === 'value' && assigned.get(trial.rule.column) !== trial)
      trial = assigned.get(trial.rule.column)!;
    if (trial.followers.has(name)) assigned.set(name, trial);
  }
  // A run of ignored labels counts as padding by itself only if no other aligned column is left
  // unexplained.
  if (assigned.size === columns.length - 1)
    follow(({ name }) =>
      ownOf(
        byValue.filter(({ sides }) => !sides.has('left')),
        name,
      ),
    );
  return assigned;
}

/** Finds a mask or length column according to which every item is real. */
function allReal(trials: readonly Trial[]): Trial | undefined {
  return trials.find(
    ({ rule, fits, padding }) =>
      fits &&
      padding === 0 &&
      (rule.by === 'length' || (rule.by === 'mask' && isMaskName(rule.column))),
  );
}

function describe(
  column: AlignedColumns['columns'][number],
  aligned: AlignedColumns,
  assigned: Map<string, Trial>,
): ColumnAudit {
  const { name, cells } = column;
  const base = { name, length: aligned.length ?? null, cells };
  const trial = assigned.get(name);
  if (!trial) {
    const [rule, [other]] = [allReal(aligned.trials)?.rule, assigned.keys()];
    let reason =
      aligned.length === undefined
        ? 'its lengths vary'
        : 'no value at either end stands out as padding';
    if (column.rank > 1) reason += ' on its first axis, and no other is examined';
    if (rule) reason = `${quoted(rule.column)} says that every item is real`;
    if (other !== undefined) reason = `its values vary where ${quoted(other)} has padding`;
    return { ...base, paddingCells: 0, reason, ...(other !== undefined && { leftBehind: true }) };
  }
  const { rule, sides, followers } = trial;
  const { value: probe, paddingCells } = followers.get(name)!;
  const value = probeText(column, probe);
  const side = sides.size > 1 ? 'both' : sides.has('left') ? 'left' : 'right';
  const isOwn = rule.by === 'value' && rule.column === name;
  const by = rule.by === 'value' && !isOwn ? 'like' : rule.by;
  const ruleText = `${by !== 'like' && 'left' in rule && rule.left ? 'left-' : ''}${by}:${isOwn ? value : rule.column}`;
  const reason = isOwn
    ? 'rows end in runs of a value that is rare elsewhere'
    : `it has one value wherever ${quoted(rule.column)} ${by === 'like' ? 'has' : 'marks'} padding`;
  return { ...base, paddingCells, padding: { rule: ruleText, value, side }, reason };
}

/** Audits each list column that has values. Only padding on the first axis is looked for. */
export function auditPadding(dataset: Dataset, job: Job): ColumnAudit[] {
  const audits = gatherEvidence(dataset, job).flatMap((aligned) => {
    const assigned = assign(aligned);
    return aligned.columns.map((column) => describe(column, aligned, assigned));
  });
  return dataset.columns.flatMap(({ name }) => audits.find((audit) => audit.name === name) ?? []);
}

/** The share of padding among the cells of the columns that have any. */
export function paddedShare(audits: readonly ColumnAudit[]): number {
  const padded = audits.filter(({ padding }) => padding);
  const sum = (key: 'cells' | 'paddingCells'): number =>
    padded.reduce((total, audit) => total + audit[key], 0);
  return sum('paddingCells') / (sum('cells') || 1);
}

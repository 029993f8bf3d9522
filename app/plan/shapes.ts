// Decides which axes count as varying, and which of those are tied together.
import { DataError, UsageError, type Fix } from '../base/errors.js';
import { grouped, listed, quoted } from '../base/wording.js';
import type { Batch, Structure } from '../columns/batch.js';
import type { DatasetStructure } from '../columns/dataset.js';
import { isSelected } from '../columns/names.js';
import { placeOf } from '../columns/origin.js';
import { FORGET_COLUMNS, PART_GROUPS, RELEASE_AXES, SKIP_BAD_ROWS } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import { detectGroups } from '../profile/groups.js';
import {
  axesOfKind,
  axisKinds,
  nullReading,
  signatureOf,
  varyingAxes,
  type AxisKind,
  type ColumnStatistics,
} from '../profile/length-statistics.js';
import { measureAxes, NO_LIST, type NullReading } from '../profile/row-shapes.js';
import type { Solver } from './packing/programme.js';

export interface PlanInput {
  data: DatasetStructure;
  statistics: ColumnStatistics[];
  config: Config;
  /** Without one, packs are planned by best fit alone. */
  solver?: Solver;
}

/** An axis of a column, by their indices. */
export type AxisRef = [column: number, axis: number];

/** Takes a column's name out of one setting, where the window is likely to have put it there. */
function forgetting(column: string, setting: string): Fix[] {
  const label = `Forget this setting of ${quoted(column)}`;
  if (setting === 'length') return [{ label, change: {}, forget: { setting, column } }];
  if (setting === 'pad-value')
    return [{ label, change: {}, forget: { setting: 'padValue', column } }];
  if (setting !== 'bucket-by') return [];
  return [{ label, change: { bucketBy: undefined, otherWidths: undefined } }];
}

/** The index of a column that `setting` names, or -1 for one that `columns` leaves out. */
export function findColumn({ data, config }: PlanInput, name: string, setting: string): number {
  const index = data.columns.findIndex((column) => column.name === name);
  if (index >= 0 || !isSelected(name, config.columns)) return index;
  const names = listed(
    data.columns.map((column) => quoted(column.name)),
    30,
  );
  throw new UsageError(
    `${setting}: there is no column ${quoted(name)}. The columns are ${names}.`,
    { fixes: [...forgetting(name, setting), FORGET_COLUMNS] },
  );
}

/** Reads COL or COL@AXIS. */
export function findAxis(
  input: PlanInput,
  text: string,
  setting: string,
): { column: number; axis?: number } {
  const [, name, digits] = /^(.*)@(\d+)$/s.exec(text) ?? [];
  const { columns } = input.data;
  if (name === undefined || columns.some((column) => column.name === text)) {
    return { column: findColumn(input, text, setting) };
  }
  const column = findColumn(input, name, setting);
  const rank = columns[column]?.rank ?? Infinity;
  if (Number(digits) >= rank) {
    throw new UsageError(
      `${setting}: ${quoted(name)} has no axis ${digits}. It has ${rank}, counted from 0.`,
    );
  }
  return { column, axis: Number(digits) };
}

/** The COL of COL@AXIS. A column's own name may end like that too, so callers try both. */
export function withoutAxisNumber(axis: string): string {
  return axis.replace(/@\d+$/, '');
}

/**
 * The one or two axes that `bucket-by` names. A comma separates them, unless it is part of a
 * column's name.
 */
export function bucketAxes(bucketBy: string | undefined, names: readonly string[]): string[] {
  if (bucketBy === undefined) return [];
  const isAxis = (text: string): boolean =>
    names.includes(text) || names.includes(withoutAxisNumber(text));
  const pairs = [...bucketBy.matchAll(/,/g)].map(({ index }) => [
    bucketBy.slice(0, index),
    bucketBy.slice(index + 1),
  ]);
  return (
    (isAxis(bucketBy) ? undefined : (pairs.find((pair) => pair.every(isAxis)) ?? pairs[0])) ?? [
      bucketBy,
    ]
  );
}

/** The place of the first row whose lengths on `axes` are wrong, and those lengths. */
export function findRow(
  { data, config }: PlanInput,
  axes: readonly AxisRef[],
  isWrong: (lengths: number[]) => boolean,
  nulls: NullReading = {},
): { place: string; lengths: number[] } | undefined {
  const measure = (batch: Batch<Structure>, [column, axis]: AxisRef): Int32Array =>
    measureAxes(batch.columns[column]!, batch.rows, {
      ...nullReading(batch, config.nulls),
      ...nulls,
    })[axis]!.longest;
  for (const batch of data.structures()) {
    const measured = axes.map((axis) => measure(batch, axis));
    for (let row = 0; row < batch.rows; row++) {
      const lengths = measured.map((longest) => longest[row]!);
      if (isWrong(lengths)) return { place: placeOf(batch.origin, row), lengths };
    }
  }
  return undefined;
}

/** Checks the data against the axes that the config gives a column, and returns those. */
function pinnedKinds(input: PlanInput, column: number, pinned: AxisKind[]): AxisKind[] {
  const name = quoted(input.data.columns[column]!.name);
  for (const [axis, { lengths, jaggedAt }] of input.statistics[column]!.axes.entries()) {
    const kind = pinned[axis]!;
    if (jaggedAt !== undefined && kind !== 'jagged') {
      throw new DataError(
        `${jaggedAt}: ${name} holds lists of unequal lengths on axis ${axis}, which the pipeline ` +
          'does not allow. Correct the row, or make that axis jagged under its axes.',
        { fixes: [RELEASE_AXES] },
      );
    }
    if (typeof kind !== 'number' || lengths.every(([length]) => length === kind)) continue;
    const row = findRow(
      input,
      [[column, axis]],
      ([length]) => length !== kind && length !== NO_LIST,
    )!;
    throw new DataError(
      `${row.place}: ${name} has length ${grouped(row.lengths[0]!)} on axis ${axis}, where the ` +
        `pipeline has ${grouped(kind)}. Correct the row, or make that axis ragged under its axes.`,
      { fixes: [RELEASE_AXES] },
    );
  }
  return [...pinned];
}

/** Each column's axes: as the data shows them, unless a setting treats a fixed one as varying. */
export function chooseKinds(input: PlanInput, packs: boolean): AxisKind[][] {
  const { data, statistics, config } = input;
  const kinds = data.columns.map(({ name }, column) => {
    const pinned = config.axes?.get(name);
    return pinned ? pinnedKinds(input, column, pinned) : axisKinds(statistics[column]!);
  });
  const makeRagged = (column: number, axis: number): void => {
    if (typeof kinds[column]![axis] === 'number') kinds[column]![axis] = 'ragged';
  };
  /** Ensures that `count` axes vary, by making the outermost fixed axes ragged if too few do. */
  const require = (column: number, count: number, setting: string): void => {
    const own = kinds[column];
    if (!own) return;
    if (own.length < count) {
      const has =
        own.length === 0 ? 'holds single values, not lists' : `has fewer than ${count} axes`;
      throw new UsageError(
        `${setting}: ${quoted(data.columns[column]!.name)} ${has}. Name a column of lists.`,
        { fixes: [FORGET_COLUMNS] },
      );
    }
    for (let axis = 0; varyingAxes(own).length < count; axis++) makeRagged(column, axis);
  };

  const { all, named } = config.length;
  const noneVaries = kinds.every((own) => varyingAxes(own).length === 0);
  for (const [column, own] of kinds.entries()) {
    const bare =
      noneVaries && (all ?? config.widths ?? packs) && !named.has(data.columns[column]!.name);
    if (bare) require(column, Math.min(own.length, all?.length ?? 1), 'length');
  }
  for (const [name, lengths] of named)
    require(findColumn(input, name, 'length'), lengths.length, 'length');
  for (const name of config.group?.flat() ?? [])
    require(findColumn(input, name, 'group'), 1, 'group');
  for (const text of bucketAxes(
    config.bucketBy,
    data.columns.map(({ name }) => name),
  )) {
    const { column, axis } = findAxis(input, text, 'bucket-by');
    if (axis === undefined) require(column, 1, 'bucket-by');
    else if (column >= 0) makeRagged(column, axis);
  }
  // A fixed axis of length 0 leaves no values, so the varying lengths could not be inferred from a
  // flat list. Making that axis ragged gets the lengths stored.
  for (const [column, own] of kinds.entries()) {
    if (varyingAxes(own).length > 0)
      for (const axis of axesOfKind(own, 0)) makeRagged(column, axis);
  }
  return kinds;
}

function givenGroups(
  input: PlanInput,
  kinds: readonly AxisKind[][],
  names: readonly string[][],
): number[][] {
  const { data, statistics } = input;
  const twice = names.flat().find((name, index, all) => all.indexOf(name) !== index);
  if (twice !== undefined)
    throw new UsageError(`group: ${quoted(twice)} is named twice. Put it in one group.`);
  return names.map((group) => {
    const columns = group
      .map((name) => findColumn(input, name, 'group'))
      .filter((column) => column >= 0);
    const axes = columns.map((column): AxisRef => [column, varyingAxes(kinds[column]!)[0]!]);
    const signatures = axes.map(([column, axis]) => statistics[column]!.axes[axis]!.rowSignature);
    if (signatures.every((signature) => signature === signatures[0])) return columns;
    const differ = (lengths: number[]): boolean =>
      new Set(lengths.filter((length) => length !== NO_LIST)).size > 1;
    const row = findRow(input, axes, differ, { empty: false });
    if (!row) return columns;
    const sizes = row.lengths.flatMap((length, member) =>
      length === NO_LIST
        ? []
        : `${quoted(data.columns[columns[member]!]!.name)} has length ${grouped(length)}`,
    );
    throw new DataError(
      `${row.place}: ${sizes.join(' and ')}, but they are a group. Correct the row, leave such rows out with --bad-rows skip, or part them with --group none.`,
      { fixes: [PART_GROUPS, SKIP_BAD_ROWS] },
    );
  });
}

/**
 * The sets of axes that share a dimension. Within a group of columns, the first varying axes are
 * always tied, and later ones are tied if their lengths agree.
 */
export function tieAxes(input: PlanInput, kinds: readonly AxisKind[][]): AxisRef[][] {
  const { statistics, config } = input;
  const groups = config.group
    ? givenGroups(input, kinds, config.group)
    : detectGroups(input.data, statistics, kinds);
  const groupOf = new Map(
    groups.flatMap((group) => group.map((column) => [column, Math.min(...group)])),
  );
  const tied = new Map<string, AxisRef[]>();
  for (const [column, own] of kinds.entries()) {
    for (const [ordinal, axis] of varyingAxes(own).entries()) {
      const signature = ordinal === 0 ? '' : signatureOf(statistics[column]!.axes[axis]!);
      const key = `${groupOf.get(column) ?? column} ${ordinal} ${signature}`;
      tied.set(key, [...(tied.get(key) ?? []), [column, axis]]);
    }
  }
  return [...tied.values()];
}

// Writes a plan's automatic choices into settings, so that other sources get the same layout.
import { isDeepStrictEqual } from 'node:util';
import type { ColumnInfo } from '../columns/dataset.js';
import { isFloat } from '../columns/dtype.js';
import { isSelected } from '../columns/names.js';
import { writtenSettings, type Config, type Settings } from '../config/schema.js';
import { keysWhere, SETTING_KEYS, type SettingKey } from '../config/settings/table.js';
import { shapeSettingText } from '../config/values.js';
import { codecOf } from '../plan/images.js';
import { strategyFor } from '../plan/strategies/list.js';
import { raggedAxes, type Plan, type PlannedColumn } from '../plan/types.js';
import type { Examples } from '../steps/applied.js';
import type { ShapeSettings } from '../steps/tensors/shape.js';
import type { PinnedSteps } from './pin-steps.js';

/** These are left out of a pipeline while they have these values. */
const SILENT_DEFAULTS: Settings = {
  detected: [],
  verbatim: [],
  steps: [],
  valid: [],
  overlap: 0,
  store: 'padded',
  shuffle: false,
};

function pinnedLength(plan: Plan, { dimensions }: PlannedColumn): string | number {
  const lengths = dimensions
    .filter((dimension) => dimension !== null)
    .map((dimension) => {
      const { limit } = plan.dimensions[dimension]!;
      if (limit !== null) return limit;
      const { pads, hasBuckets } = strategyFor(plan);
      const bounded = pads && !(hasBuckets && dimension === plan.main);
      return bounded ? Math.max(...plan.buckets.map(({ widths }) => widths[dimension]!)) : 'max';
    });
  return lengths.length === 1 ? lengths[0]! : lengths.join('x');
}

/** In the order of the table, and without what is empty or switched off by default. */
function tidied(settings: Settings): Settings {
  const says = (key: SettingKey, value: unknown): boolean =>
    value instanceof Map
      ? value.size > 0
      : value !== undefined && value !== null && !isDeepStrictEqual(value, SILENT_DEFAULTS[key]);
  return Object.fromEntries(
    SETTING_KEYS.filter((key) => says(key, settings[key])).map((key) => [key, settings[key]]),
  );
}

/** With `steps`, the columns that are read and those that are written are two schemas. */
function pinColumns(
  { columns, skipped, applied }: Examples,
  config: Config,
  shapes: readonly ShapeSettings[],
): Settings {
  const hasSteps = config.steps.length > 0;
  const isTyped = ({ untyped }: ColumnInfo): boolean => !untyped;
  const read = hasSteps
    ? applied!.sourceColumns.filter(({ name }) => isSelected(name, config.columns))
    : columns;
  const asRead = applied?.sourceColumns ?? columns;
  const wasAsked = (name: string): boolean =>
    (config.dtype.has(name) || config.sourceTypes.has(name)) && !config.detected.includes(name);
  const dtype = new Map(columns.filter(isTyped).map((info) => [info.name, info.dtype]));
  // Beside a shape, `dtype` is what the shape made. Floats from text narrow only after the steps.
  for (const { column, dtype: shaped } of shapes) {
    const wasNarrowed =
      read.some(({ name, narrowsTo }) => name === column && narrowsTo) &&
      isFloat(dtype.get(column) ?? '');
    if (!wasNarrowed) dtype.set(column, shaped!);
  }
  return {
    // A skipped row must be skipped again, though a list of columns or a dtype might now excuse it.
    columns: skipped > 0 ? config.columns : read.map(({ name }) => name),
    detected:
      skipped > 0
        ? read
            .filter(isTyped)
            .map(({ name }) => name)
            .filter((name) => !wasAsked(name))
        : undefined,
    sourceTypes: new Map(
      hasSteps ? read.filter(isTyped).map((info) => [info.name, [info.dtype, info.rank]]) : [],
    ),
    dtype,
    timeUnits: new Map(
      asRead.flatMap(({ name, timeUnit }) => (timeUnit ? [[name, timeUnit]] : [])),
    ),
    classNames: new Map(
      asRead.flatMap(({ name, classNames }) => (classNames ? [[name, classNames]] : [])),
    ),
  };
}

const NO_STEPS: PinnedSteps = { steps: [], transform: new Map(), unpadded: [], shapes: [] };

/** Every setting about the data, and none about files or the machine. */
export function pinSettings(
  plan: Plan,
  examples: Examples,
  config: Config,
  { steps, transform, unpadded, shapes }: PinnedSteps = NO_STEPS,
): Settings {
  const { columns } = plan;
  const ragged = columns.filter(({ shape }) => shape.includes(null));
  const valid = columns.filter((column) => column.valid);
  const isFirst = ({ column, axis }: { column: string; axis: number }): boolean =>
    raggedAxes(columns.find(({ name }) => name === column)!)[0] === axis;
  return tidied({
    ...writtenSettings(
      config,
      keysWhere(({ local, strategy }) => !local && !strategy),
    ),
    ...pinColumns(examples, config, shapes),
    shape: new Map(shapes.map(({ column, shape }) => [column, shapeSettingText(shape)])),
    unpad: undefined,
    unpadBy: new Map(unpadded.map(({ column, rule }) => [column, rule])),
    unpadValue: new Map(
      unpadded.flatMap(({ column, value }) => (value === undefined ? [] : [[column, value]])),
    ),
    steps,
    transform,
    axes: new Map(
      columns.map(({ name, shape, jagged }) => [
        name,
        shape.map((length, axis) => length ?? (jagged.includes(axis) ? 'jagged' : 'ragged')),
      ]),
    ),
    group: plan.dimensions
      .filter(({ members }) => members.length > 1 && isFirst(members[0]!))
      .map(({ members }) => members.map(({ column }) => column)),
    valid: valid.map(({ name }) => name),
    strategy: plan.strategy,
    length: new Map(ragged.map((column) => [column.name, pinnedLength(plan, column)])),
    overflow: plan.overflow,
    ...strategyFor(plan).pin?.(plan, config),
    store: codecOf(config) ?? plan.store,
    padValue: new Map(
      (plan.packing ? columns : [...ragged, ...valid]).map(({ name, padValue }) => [
        name,
        padValue,
      ]),
    ),
  });
}

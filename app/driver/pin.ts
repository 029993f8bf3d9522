// Writes a plan's automatic choices into settings, so that other sources get the same layout.
import type { Dataset } from '../columns/dataset.js';
import { shapeSettings, shardSizeText, type Config, type Settings } from '../config/schema.js';
import { dimensionName, raggedAxes, type Plan, type PlannedColumn } from '../plan/types.js';

function mapOrNothing<Value>(entries: [string, Value][]): Map<string, Value> | undefined {
  return entries.length > 0 ? new Map(entries) : undefined;
}

function pinnedLength(plan: Plan, { dimensions }: PlannedColumn): string | number {
  const lengths = dimensions
    .filter((dimension) => dimension !== null)
    .map((dimension) => {
      const { limit } = plan.dimensions[dimension]!;
      if (limit !== null) return limit;
      const bounded =
        plan.strategy === 'bucket' ? dimension !== plan.main : plan.strategy !== 'ragged';
      return bounded ? Math.max(...plan.buckets.map(({ widths }) => widths[dimension]!)) : 'max';
    });
  return lengths.length === 1 ? lengths[0]! : lengths.join('x');
}

function pinnedBuckets(plan: Plan, { bucketCost }: Config): Settings {
  const { main, second, dimensions, buckets } = plan;
  if (plan.strategy !== 'bucket' || main === null) return {};
  const others = [...dimensions.entries()].filter(([dimension]) => dimension !== main);
  return {
    bucketBy: (second === null ? [main] : [main, second])
      .map((at) => dimensionName(plan, dimensions[at]!))
      .join(),
    bucketCost: bucketCost === 'cells' ? undefined : bucketCost,
    widths: plan.widths,
    otherWidths: mapOrNothing(
      others.map(([index, dimension]) => [
        dimensionName(plan, dimension),
        buckets.map(({ widths }) => widths[index]!),
      ]),
    ),
  };
}

function pinnedPacks({ strategy, columns, buckets }: Plan, { maxSegments }: Config): Settings {
  if (strategy !== 'pack') return {};
  const slots = buckets[0]!.widths[1];
  const hasSlots = columns.some(({ shape }) => !shape.includes(null));
  return { maxSegments, segmentSlots: hasSlots && slots !== maxSegments ? slots : undefined };
}

/** Every setting about the data, and none about files or the machine. */
export function pinSettings(
  plan: Plan,
  { columns: infos, skipped, applied }: Dataset,
  config: Config,
): Settings {
  const { columns } = plan;
  const ragged = columns.filter(({ shape }) => shape.includes(null));
  const valid = columns.filter((column) => column.valid);
  const typed = columns.filter((_, index) => !infos[index]!.untyped);
  const isFirst = ({ column, axis }: { column: string; axis: number }): boolean =>
    raggedAxes(columns.find(({ name }) => name === column)!)[0] === axis;
  return {
    format: config.format,
    delimiter: config.delimiter,
    header: config.header,
    quotes: config.quotes,
    decimal: config.decimal,
    verbatim: config.verbatim.length > 0 ? config.verbatim : undefined,
    // A skipped row must be skipped again, though a list of columns or a dtype might now excuse it.
    columns: skipped > 0 ? config.columns : columns.map(({ name }) => name),
    detected:
      skipped > 0
        ? typed
            .map(({ name }) => name)
            .filter((name) => !config.dtype.has(name) || config.detected.includes(name))
        : undefined,
    dtype: mapOrNothing(
      typed.map(({ name, dtype }) => [name, applied?.shapeDtypes.get(name) ?? dtype]),
    ),
    shape: mapOrNothing(
      [...shapeSettings(config)].filter(([name]) => applied?.shapeDtypes.has(name)),
    ),
    unpadBy: mapOrNothing((applied?.unpadded ?? []).map(({ column, rule }) => [column, rule])),
    unpadValue: mapOrNothing(
      (applied?.unpadded ?? []).flatMap(({ column, value }) =>
        value === undefined ? [] : [[column, value]],
      ),
    ),
    axes: new Map(
      columns.map(({ name, shape, jagged }) => [
        name,
        shape.map((length, axis) => length ?? (jagged.includes(axis) ? 'jagged' : 'ragged')),
      ]),
    ),
    group: plan.dimensions
      .filter(({ members }) => members.length > 1 && isFirst(members[0]!))
      .map(({ members }) => members.map(({ column }) => column)),
    badRows: config.badRows,
    nulls: plan.nulls,
    valid: valid.length > 0 ? valid.map(({ name }) => name) : undefined,
    strategy: plan.strategy,
    length: mapOrNothing(ragged.map((column) => [column.name, pinnedLength(plan, column)])),
    overflow: plan.overflow,
    overlap: plan.overlap || undefined,
    ...pinnedBuckets(plan, config),
    ...pinnedPacks(plan, config),
    store: plan.store === 'compact' ? plan.store : undefined,
    multipleOf: config.multipleOf,
    padSide: plan.padSide,
    padValue: mapOrNothing(
      (plan.strategy === 'pack' ? columns : [...ragged, ...valid]).map(({ name, padValue }) => [
        name,
        padValue,
      ]),
    ),
    label: config.label,
    maxRowsLost: config.maxRowsLost,
    maxValuesLost: config.maxValuesLost,
    maxPadding: config.maxPadding,
    stratify: plan.stratify,
    keepTogether: plan.keepTogether,
    shuffle: config.shuffle || undefined,
    seed: plan.seed,
    shardSize: shardSizeText(config.shardSize),
    compression: config.compression,
  };
}

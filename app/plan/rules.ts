// Turns the config and the length statistics into rules. The rules settle every choice except the
// widths that are still to be chosen from the data.
import { IGNORED_LABEL } from '../base/conventions.js';
import { DataError, UsageError } from '../base/errors.js';
import { quoted, shellWord } from '../base/wording.js';
import { leaveOut, PART_GROUPS } from '../config/advice.js';
import { splitShares, underStrategy, type Config } from '../config/schema.js';
import type { Length, Strategy } from '../config/values.js';
import { longestOf, meanOf, percentileOf, type Histogram } from '../profile/histogram.js';
import { axesOfKind, shapeOf, varyingAxes, type AxisKind } from '../profile/length-statistics.js';
import { checkCodec, imageBucketAxes, imageStorageOf } from './images.js';
import { widthFor } from './optimal-widths.js';
import { choosePadValues } from './pad-values.js';
import {
  bucketAxes,
  chooseKinds,
  findAxis,
  findColumn,
  tieAxes,
  type AxisRef,
  type PlanInput,
} from './shapes.js';
import { strategyFor } from './strategies/list.js';
import { cellsOf, paddedShape, type PlannedColumn, type Rules } from './types.js';

function refuseNulls({ data, statistics }: PlanInput): void {
  const [first] = statistics
    .flatMap(({ firstNull }, column) =>
      firstNull ? { ...firstNull, name: data.columns[column]!.name } : [],
    )
    .toSorted((a, b) => a.row - b.row);
  if (!first) return;
  // A Hugging Face image has a null path wherever it has bytes.
  const struct = first.name.replace(/\/path$/, '');
  const isImage = data.columns.some(
    ({ name, dtype }) => name === `${struct}/bytes` && dtype === 'bytes',
  );
  throw new DataError(
    `${first.place}: ${quoted(first.name)} has a null or missing ${first.list ? 'list' : 'value'}, ` +
      'which no tensor can hold. Choose --nulls fill or --nulls drop, or leave the column out with --columns.' +
      (isImage
        ? ` If ${quoted(struct)} holds images, decode them with --step ${shellWord(`image: ${struct}`)}.`
        : ''),
    {
      fixes: [
        { label: 'Fill the nulls', change: { nulls: 'fill' } },
        { label: 'Drop rows with nulls', change: { nulls: 'drop' } },
        ...leaveOut(
          first.name,
          data.columns.map(({ name }) => name),
        ),
      ],
    },
  );
}

/**
 * The `length` setting for a set of tied axes: one given by column name, or else the general one.
 */
function askedLength(
  { data, config }: PlanInput,
  kinds: readonly AxisKind[][],
  members: readonly AxisRef[],
): Length {
  const ordinal = varyingAxes(kinds[members[0]![0]]!).indexOf(members[0]![1]);
  const [first, ...rest] = members.flatMap(([column]) => {
    const { name } = data.columns[column]!;
    const length = config.length.named.get(name)?.[ordinal];
    return length === undefined ? [] : { name, length };
  });
  const other = rest.find(({ length }) => JSON.stringify(length) !== JSON.stringify(first!.length));
  if (other) {
    throw new UsageError(
      `length: ${quoted(first!.name)} and ${quoted(other.name)} are a group, which has one length. ` +
        'Give them the same, or part them with --group none.',
      { fixes: [PART_GROUPS] },
    );
  }
  return first?.length ?? config.length.all?.[ordinal] ?? 'max';
}

/** The dimension on which padding to its longest kept length would add the most cells. */
export function mostWasteful(
  columns: readonly PlannedColumn[],
  lengths: readonly Histogram[],
  limits: readonly (number | null)[],
): number | null {
  const widths = lengths.map((histogram, dimension) =>
    Math.max(1, Math.min(limits[dimension] ?? Infinity, longestOf(histogram))),
  );
  const fills = lengths.map((histogram, dimension) => {
    const width = widths[dimension]!;
    return meanOf(histogram.map(([length, count]) => [Math.min(length, width), count])) / width;
  });
  const wastes = lengths.map(() => 0);
  for (const column of columns) {
    const cells = cellsOf(paddedShape(column, { widths }));
    for (const dimension of column.dimensions)
      if (dimension !== null) wastes[dimension]! += cells * (1 - fills[dimension]!);
  }
  return wastes.length > 0 ? wastes.indexOf(Math.max(...wastes)) : null;
}

function planColumns(
  input: PlanInput,
  kinds: readonly AxisKind[][],
  tied: readonly AxisRef[][],
  packs: boolean,
): PlannedColumn[] {
  const { data, statistics, config } = input;
  for (const name of config.padValue.named.keys()) findColumn(input, name, 'pad-value');
  for (const name of config.valid) findColumn(input, name, 'valid');
  const dimensions = kinds.map((own) => own.map((): number | null => null));
  for (const [dimension, members] of tied.entries()) {
    for (const [column, axis] of members) dimensions[column]![axis] = dimension;
  }
  const columns = data.columns.map(({ name, dtype, ends }, column) => ({
    name,
    dtype,
    ...(ends && { ends }),
    ...imageStorageOf(data.columns[column]!, config),
    shape: shapeOf(kinds[column]!),
    jagged: axesOfKind(kinds[column]!, 'jagged'),
    dimensions: dimensions[column]!,
    valid:
      config.nulls === 'fill' &&
      (statistics[column]!.firstNull !== undefined || config.valid.includes(name)),
  }));
  const padValues = choosePadValues(
    columns.map((column, index) => {
      const { padValue, hasIgnoredLabels, padConflict } = data.columns[index]!;
      return {
        ...column,
        usual: hasIgnoredLabels ? IGNORED_LABEL : padValue,
        conflict: hasIgnoredLabels ? undefined : padConflict,
        padded: column.valid || column.shape.includes(null) || packs,
      };
    }),
    config.padValue,
  );
  return columns.map((column, index) => ({ ...column, padValue: padValues[index]! }));
}

/** The dimensions of the column or axis that a setting names. */
function findDimensions(
  input: PlanInput,
  columns: readonly PlannedColumn[],
  text: string,
  setting: string,
): number[] {
  const { column, axis } = findAxis(input, text, setting);
  const dimensions = columns[column]?.dimensions ?? [];
  return (axis === undefined ? dimensions : [dimensions[axis]]).filter(
    (dimension) => typeof dimension === 'number',
  );
}

function checkDraw(config: Config): void {
  if ((config.stratify ?? config.keepTogether) === undefined || splitShares(config).length > 0)
    return;
  throw new UsageError(
    '--stratify and --keep-together act on the shares of a split. Add some, as in --split train=0.9,test=0.1.',
    {
      fixes: [
        { label: 'Do without them', change: { stratify: undefined, keepTogether: undefined } },
      ],
    },
  );
}

/** The rules, with `widths` only where the config gives them. */
export function makeRules(input: PlanInput, strategy: Strategy): Rules {
  const { data, statistics } = input;
  const config = underStrategy(input.config, strategy);
  const { pads, packs, hasBuckets } = strategyFor({ strategy });
  const context = { ...input, config };
  if (config.nulls === 'error') refuseNulls(context);
  const kinds = chooseKinds(context, packs);
  const tied = tieAxes(context, kinds);
  const columns = planColumns(context, kinds, tied, packs);
  checkCodec(columns, strategy, config);

  const lengths = tied.map(([first]) => statistics[first![0]]!.axes[first![1]]!.lengths);
  const asked = tied.map((members) => askedLength(context, kinds, members));
  const limits = asked.map((length, dimension) => {
    if (typeof length !== 'object') return length === 'max' ? null : length;
    return widthFor(
      percentileOf(lengths[dimension]!, length.percentile),
      pads ? config.multipleOf : 1,
    );
  });

  const names = columns.map(({ name }) => name);
  const choosesAxes = hasBuckets && config.bucketBy === undefined && !config.widths;
  const axes = choosesAxes ? imageBucketAxes(columns) : bucketAxes(config.bucketBy, names);
  const [named = [], other] = axes.map((text) =>
    findDimensions(context, columns, text, 'bucket-by'),
  );
  const candidates = lengths.map((histogram, dimension): Histogram =>
    named.length === 0 || named.includes(dimension)
      ? histogram
      : [[limits[dimension] ?? longestOf(histogram), 1]],
  );
  const main = named.length === 1 ? named[0]! : mostWasteful(columns, candidates, limits);
  const second = other?.find((dimension) => dimension !== main) ?? null;
  if (other?.length && second === null && !choosesAxes)
    throw new UsageError(
      `bucket-by: the two in ${config.bucketBy} vary together. Name one of them.`,
      {
        fixes: [{ label: 'Bucket by one', change: { bucketBy: undefined } }],
      },
    );
  const widths = main === null ? [] : (config.widths ?? []);
  if (widths.length > 0) limits[main!] = Math.min(limits[main!] ?? Infinity, widths.at(-1)!);
  const fixedWidths = tied.map((): number[] | null => null);
  for (const [text, fixed] of config.otherWidths ?? []) {
    const [dimension] = findDimensions(context, columns, text, 'other-widths');
    if (dimension !== undefined && dimension !== main) fixedWidths[dimension] = fixed;
  }
  checkDraw(config);
  const cuts = asked.some((length) => typeof length === 'object');

  return {
    strategy,
    overflow: config.overflow ?? (config.overlap > 0 ? 'split' : cuts ? 'keep-start' : 'error'),
    overlap: config.overlap,
    store: pads && config.store !== 'padded' ? 'compact' : 'padded',
    shuffle: config.shuffle || packs,
    nulls: config.nulls,
    padSide: config.padSide,
    columns,
    dimensions: tied.map((members, dimension) => ({
      members: members.map(([column, axis]) => ({ column: columns[column]!.name, axis })),
      limit: limits[dimension] ?? null,
    })),
    main,
    // `widths` in the config apply to one axis, so `second` needs widths or a count of its own.
    second:
      second !== null && (widths.length === 0 || fixedWidths[second] || config.buckets)
        ? second
        : null,
    widths,
    fixedWidths,
    seed: config.seed,
    draws: (data.shares ?? []).map(({ name, rows }) => ({ name, rows })),
    stratify: config.stratify,
    keepTogether: config.keepTogether,
  };
}

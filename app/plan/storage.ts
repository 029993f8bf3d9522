// Where each column is kept in an Example, and what the loader calls it. docs/format.md has the
// table.
import { isFloat, isText, type Dtype, type Encoding } from '../columns/dtype.js';
import { hasOneShape, strategyFor } from './strategies/list.js';
import {
  packedGroup,
  raggedAxes,
  type ImageCodec,
  type PlannedColumn,
  type Rules,
} from './types.js';

/** One tensor on disk. The keys beside `key` are TFDS's ways of keeping a shape. */
export interface StoredTensor {
  /** Its name in the dicts that the loader yields. */
  name: string;
  dtype: Dtype;
  key: string;
  encoding: Encoding;
  /** The raw bytes are pixels, and the record holds them as an image file of this kind. */
  codec?: ImageCodec;
  /** The key of the feature that holds the length of every axis. */
  shapeKey?: string;
  /** The keys that hold the list lengths on axis 1, 2 and so on, down to the last that varies. */
  rowLengthKeys?: string[];
}

export interface StoredColumn {
  values: StoredTensor;
  /** True where a value is real, for a column whose nulls are filled. */
  valid?: StoredTensor;
  /**
   * Present for a padded column that varies. Each name is also a key in the Example, except `mask`,
   * which the loader computes.
   */
  padding?: {
    length: string;
    mask: string;
    /** For each jagged axis, the padded lengths of its lists. */
    rowLengths: { axis: number; name: string }[];
  };
  /** For a packed column. The columns of a group have the same, so only the first one's are stored. */
  segments?: { ids: string; positions: string };
}

export interface Storage {
  columns: StoredColumn[];
  /** What `remainder="fill"` calls its weights. */
  sampleWeight: string;
  /** The values are stored as under `ragged`, and there are no segment ids or positions on disk. */
  compact?: true;
  /** In a pack, the key of its segments' lengths. */
  segmentLengths?: string;
  /** Where two groups are packed, the key of the segments' lengths in the second. */
  secondSegmentLengths?: string;
}

/** For each group of a pack, the key of its segments' lengths. */
export function segmentLengthKeys({ segmentLengths, secondSegmentLengths }: Storage): string[] {
  return [segmentLengths, secondSegmentLengths].filter((key) => key !== undefined);
}

/** For each group of a pack, the index of its first column. */
export function groupLeads({ columns }: Pick<Rules, 'columns'>): number[] {
  return [0, 1]
    .map((group) => columns.findIndex((column) => packedGroup(column) === group))
    .filter((index) => index >= 0);
}

/**
 * The columns as records hold them. In a pack, one that does not vary gains an axis of segments.
 */
export function recordColumns({
  strategy,
  columns,
}: Pick<Rules, 'strategy' | 'columns'>): PlannedColumn[] {
  if (!strategyFor({ strategy }).packs) return columns;
  const slots = groupLeads({ columns }).length;
  return columns.map((column) =>
    column.shape.includes(null)
      ? column
      : { ...column, shape: [null, ...column.shape], dimensions: [slots, ...column.dimensions] },
  );
}

/** Lists under a fixed axis may still differ, so a mask covers every axis above a jagged one. */
export function maskAxes({ shape, jagged }: PlannedColumn): number[] {
  return [...shape.keys()].filter((axis) => shape[axis] === null || axis < (jagged.at(-1) ?? 0));
}

function storeTensor(
  name: string,
  dtype: Dtype,
  column: PlannedColumn,
  layout: { isPadded: boolean; isStatic: boolean },
  claim: (key: string) => string,
): StoredTensor {
  const ragged = raggedAxes(column);
  const image = dtype === 'uint8' ? column.image : undefined;
  if (image && image !== 'raw')
    return {
      name,
      dtype,
      key: name,
      encoding: 'raw',
      codec: image,
      shapeKey: claim(`${name}/shape`),
    };
  const listed = isText(dtype)
    ? 'bytes'
    : dtype === 'float32'
      ? 'float'
      : isFloat(dtype) || image
        ? 'raw'
        : 'int64';
  const jagged = !layout.isPadded && column.jagged.length > 0;
  if (layout.isStatic || (ragged.length < 2 && !jagged))
    return { name, dtype, key: name, encoding: listed };
  // TFDS has no raw encoding for strings, so a matrix of them is kept as lists of lists.
  if (!jagged && !isText(dtype)) {
    return {
      name,
      dtype,
      key: claim(`${name}/value`),
      encoding: 'raw',
      shapeKey: claim(`${name}/shape`),
    };
  }
  return {
    name,
    dtype,
    key: claim(`${name}/ragged_flat_values`),
    encoding: listed,
    shapeKey: !layout.isPadded && !jagged ? claim(`${name}/shape`) : undefined,
    rowLengthKeys: Array.from({ length: ragged.at(-1)! }, (_, level) =>
      claim(`${name}/ragged_row_lengths_${level}`),
    ),
  };
}

/**
 * If a derived name clashes with a source column, it gets a `_` suffix and `onRenamed` is called.
 */
export function planStorage(
  plan: Pick<Rules, 'columns' | 'strategy' | 'store'>,
  onRenamed?: (wanted: string, given: string) => void,
): Storage {
  const { pads, packs } = strategyFor(plan);
  const columns = recordColumns(plan);
  const compact = plan.store === 'compact' && pads;
  const layout = { isPadded: pads && !compact, isStatic: hasOneShape(plan) && !compact };
  const taken = new Set(columns.map(({ name }) => name));
  const claim = (wanted: string): string => {
    let name = wanted;
    while (taken.has(name)) name += '_';
    taken.add(name);
    if (name !== wanted) onRenamed?.(wanted, name);
    return name;
  };
  const stored = columns.map((column, index): StoredColumn => {
    const { name, dtype, shape, jagged } = column;
    const padded = pads && shape.includes(null);
    return {
      values: storeTensor(name, dtype, column, layout, claim),
      valid: column.valid
        ? storeTensor(claim(`${name}_valid`), 'bool', column, layout, claim)
        : undefined,
      padding: padded
        ? {
            length: claim(`${name}_length`),
            mask: claim(`${name}_mask`),
            rowLengths: jagged.map((axis) => ({
              axis,
              name: claim(`${name}_row_lengths_${axis}`),
            })),
          }
        : undefined,
      segments:
        packs && plan.columns[index]!.shape.includes(null)
          ? { ids: claim(`${name}_segment_ids`), positions: claim(`${name}_positions`) }
          : undefined,
    };
  });
  const second = packs ? columns[groupLeads(plan)[1] ?? -1] : undefined;
  return {
    columns: stored,
    sampleWeight: claim('sample_weight'),
    ...(compact && { compact }),
    ...(packs && { segmentLengths: claim('segment_lengths') }),
    ...(second && { secondSegmentLengths: claim(`${second.name}_segment_lengths`) }),
  };
}

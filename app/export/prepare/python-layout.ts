// A folder's plan as the constants of prepare_layout.py.
import { isFloat, isText } from '../../columns/dtype.js';
import type { Config } from '../../config/schema.js';
import type { Manifest } from '../../folder/manifest.js';
import { maskAxes, planStorage, recordColumns } from '../../plan/storage.js';
import { hasOneShape, strategyFor } from '../../plan/strategies/list.js';
import { padsLeft, type PlannedColumn } from '../../plan/types.js';
import { constant, mapping, type Literal } from '../../write/python.js';

/** A column's pad value, as a Python value of its type. */
export function pythonPad({ dtype, padValue }: PlannedColumn): Literal {
  if (isText(dtype) || dtype === 'bool') return padValue;
  return isFloat(dtype) ? Number(padValue) : BigInt(padValue);
}

function columnsOf({ plan, storage }: Manifest): Map<string, Literal> {
  // A ragged column is padded too, where a model is to take it.
  const padded = strategyFor(plan).pads ? storage : planStorage({ ...plan, strategy: 'pad' });
  const entries = recordColumns(plan).flatMap((column, index): [string, Literal][] => {
    const { name, dtype, shape, dimensions, jagged, ends } = column;
    const { padding, segments, valid } = padded.columns[index]!;
    const cells = {
      shape,
      dimensions,
      ...(jagged.length > 0 && { jagged: jagged.at(-1)! }),
      ...(ends && { ends }),
      ...(padsLeft(plan, index) && { left: true }),
      ...(shape !== plan.columns[index]!.shape && { in_slots: true }),
    };
    const values = {
      dtype: isText(dtype) ? 'object' : dtype,
      ...cells,
      pad: pythonPad(column),
      ...(padding && {
        length: padding.length,
        mask: padding.mask,
        mask_axes: maskAxes(column),
        row_lengths: new Map(padding.rowLengths.map((own) => [own.axis, own.name])),
      }),
      ...segments,
    };
    const flags = { dtype: 'bool', ...cells, pad: false, valid_of: name };
    return [[name, values], ...(valid ? [[valid.name, flags] as [string, Literal]] : [])];
  });
  return new Map(entries);
}

export function layoutSpec(manifest: Manifest, { multipleOf }: Config): string[] {
  const { plan } = manifest;
  const { buckets, dimensions, overflow } = plan;
  const cuts = overflow !== 'error' && overflow !== 'drop';
  // A model that has seen several widths takes a longer row whole, unless training cut such rows.
  const limits = buckets[0]!.widths.map((width, at) => {
    const limit = dimensions[at]?.limit ?? null;
    if (hasOneShape(plan)) return Math.min(limit ?? width, width);
    return cuts ? limit : null;
  });
  return [
    '# What each column holds after the steps, and the keys that it adds to a batch.',
    mapping('LAYOUT: dict[str, dict[str, Any]]', columnsOf(manifest)),
    '# By bucket, the width of each dimension. A length beyond its limit overflows.',
    constant(
      'WIDTHS: list[list[int]]',
      strategyFor(plan).pads ? buckets.map(({ widths }) => widths) : [],
    ),
    constant('LIMITS: list[int | None]', limits),
    constant('OVERFLOW', overflow),
    constant('OVERLAP', plan.overlap),
    constant('MULTIPLE_OF', multipleOf),
    constant('FILLS_NULLS', plan.nulls === 'fill'),
  ];
}

// The plan as tf.data code, for data that never becomes shards.
import { DataError } from '../base/errors.js';
import type { Config } from '../config/schema.js';
import { maskAxes, planStorage } from '../plan/storage.js';
import { strategyFor } from '../plan/strategies/list.js';
import { hasSlots, type Plan } from '../plan/types.js';
import { block, fromTemplate, literal, type Literal } from '../write/python.js';
import { pythonPad } from './prepare/python-layout.js';

/**
 * Stands for no limit. It is small enough that adding a length to it does not overflow an int32.
 */
const UNLIMITED = 2 ** 30;

export function tfDataSource(plan: Plan, { maxSegments }: Config): string {
  const { dimensions, buckets } = plan;
  if (plan.packing && dimensions.length > 1)
    throw new DataError(
      'The tf-data export packs only one group, and this pipeline packs two. Convert it with hemline run, or choose --strategy bucket.',
    );
  const { pads, packs } = strategyFor(plan);
  const columns = planStorage(plan).columns.map(({ padding, segments }, index) => {
    const column = plan.columns[index]!;
    const described: Literal = {
      shape: column.shape,
      dimensions: column.dimensions,
      jagged: column.jagged.length > 0,
      ...(column.ends && { ends: column.ends }),
      ...(padding && {
        pad: pythonPad(column),
        length: padding.length,
        mask: padding.mask,
        mask_axes: maskAxes(column),
        row_lengths: new Map(padding.rowLengths.map(({ axis, name }) => [axis, name])),
      }),
      ...segments,
    };
    return `${literal(column.name)}: ${literal(described)}`;
  });
  const limits = dimensions.map(
    ({ limit }, at) =>
      limit ?? (pads ? Math.max(...buckets.map(({ widths }) => widths[at]!)) : UNLIMITED),
  );
  return fromTemplate(
    'app/export/apply_plan.py',
    [packs ? 'pack' : pads ? 'padded' : 'ragged'],
    [
      `OVERFLOW = ${literal(plan.overflow)}`,
      `OVERLAP = ${plan.overlap}`,
      `LEFT = ${literal(plan.padSide === 'left')}`,
      '# Axes that are cut and padded as one are a dimension. Buckets follow the main one.',
      `MAIN = ${plan.main ?? 0}`,
      `LIMITS: list[int] = ${literal(limits)}`,
      '# By bucket, and then by dimension.',
      `WIDTHS: list[list[int]] = ${literal(pads ? buckets.map(({ widths }) => widths) : [limits])}`,
      ...(plan.packing
        ? [`SEGMENTS = ${hasSlots(plan) ? buckets[0]!.widths[1] : (maxSegments ?? UNLIMITED)}`]
        : []),
      `COLUMNS: dict[str, dict[str, Any]] = ${block('{', columns, '}')}`,
    ],
  );
}

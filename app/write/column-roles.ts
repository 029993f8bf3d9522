// What the Python readers must know of each column to parse it alone, and to weigh it as a target.
import { IGNORED_LABEL, SCORED } from '../base/conventions.js';
import { isInteger } from '../columns/dtype.js';
import type { Manifest } from '../folder/manifest.js';
import { recordTensors } from '../plan/record-tensors.js';
import { maskAxes, planStorage, recordColumns } from '../plan/storage.js';
import { strategyFor } from '../plan/strategies/list.js';
import { lastRaggedAxis, type PlannedColumn } from '../plan/types.js';
import type { Literal } from './python.js';

function runsBeside(a: PlannedColumn, b: PlannedColumn): boolean {
  return a.shape.length > 0 && a.shape[0] === b.shape[0] && a.dimensions[0] === b.dimensions[0];
}

/** The keys that a ragged column gains once it is padded for a model. */
function paddingOfRagged(
  column: PlannedColumn,
  { mask, length }: { mask: string; length: string },
): { mask: string; axes: number[]; length?: string } {
  const axes = [...Array(lastRaggedAxis(column) + 1).keys()];
  return { mask, axes, ...(axes.length === 1 && { length }) };
}

export function columnRoles({ plan, storage, schema }: Manifest): Map<string, Literal> {
  const { pads } = strategyFor(plan);
  const padded = pads ? storage : planStorage({ ...plan, strategy: 'pad' });
  const keys = plan.columns.map((): string[] => []);
  for (const { role, name, index } of recordTensors(plan, storage))
    if (role !== 'values' && role !== 'segment-lengths') keys[index]!.push(name);
  // A folder that was converted from another has the names of these columns, and not their marks.
  const scoreds = plan.columns.filter(
    ({ name, dtype }, at) =>
      schema[at]!.marks === 'scored' || (name === SCORED && dtype === 'bool'),
  );
  const segmentIds = plan.columns.filter(
    ({ name, dtype }, at) =>
      schema[at]!.marks === 'segments' || (/(^|_)segment_ids$/.test(name) && isInteger(dtype)),
  );

  return new Map(
    recordColumns(plan).map((inRecord, index) => {
      const column = plan.columns[index]!;
      const { name, dtype, shape, padValue } = column;
      const { padding } = padded.columns[index]!;
      const { valid, segments } = storage.columns[index]!;
      const ragged = padding && !pads ? paddingOfRagged(column, padding) : undefined;
      const beside = (others: PlannedColumn[]): string | undefined =>
        others.find((other) => other !== column && runsBeside(column, other))?.name;
      const isLabel = padValue === IGNORED_LABEL || schema[index]!.marks === 'ignored';
      const roles = {
        keys: [
          ...keys[index]!,
          ...[ragged?.mask, ragged?.length].filter((key) => key !== undefined),
        ],
        ...(padding && (ragged ?? { mask: padding.mask, axes: maskAxes(inRecord) })),
        sequence: shape.length > 0 || undefined,
        segments: segments?.ids ?? beside(segmentIds),
        scored: beside(scoreds),
        valid: valid?.name,
        ignores: (isLabel && isInteger(dtype)) || undefined,
      };
      const given = Object.entries(roles).filter(([, value]) => value !== undefined);
      return [name, Object.fromEntries(given) as Literal];
    }),
  );
}

// Gives a flat list, or raw bytes, the shape that its records do not hold.
import * as z from 'zod';
import { UsageError } from '../../base/errors.js';
import { counted, quoted, shellWord } from '../../base/wording.js';
import { columnIn } from '../../columns/batch.js';
import { columnOf, type Tensor } from '../../columns/builder.js';
import { isInteger, isText, sizeBytes, type Dtype } from '../../columns/dtype.js';
import { fitShape } from '../../columns/rows.js';
import { shapeSettingText, type ShapeSetting } from '../../config/values.js';
import { cellReader } from '../../values/cell.js';
import type { StepContext } from '../context.js';
import { defineStep, type Operation } from '../kind.js';
import { tensorsOf } from './row-tensors.js';

export interface ShapeSettings {
  column: string;
  shape: ShapeSetting;
  /** Set after the step has run: the dtype requested for the column, or else its own. */
  dtype?: Dtype;
}

function prepareShape(
  { column: name, shape: given }: ShapeSettings,
  context: StepContext,
): Operation<ShapeSettings, 'map'> {
  const { config } = context;
  const info = context.column(name);
  const asked = config.dtype.get(name);
  const raw = isText(info.dtype) && asked && !isText(asked) ? asked : undefined;
  const holder = 'column' in given ? context.column(given.column) : undefined;
  if (holder && (!isInteger(holder.dtype) || holder.rank > 1))
    throw new UsageError(
      `shape: ${quoted(holder.name)} is no list of integers, and so holds no shape. Name another column.`,
    );

  return {
    map(batch, fail) {
      const shapeAt = holder && cellReader(columnIn(batch, holder.name));
      const rows = tensorsOf(batch, name, fail).map((tensor, row): Tensor | undefined => {
        if (!tensor) return undefined;
        let { values } = tensor;
        const found = raw ? counted(values.data.length, 'byte') : counted(values.length, 'value');
        if (raw)
          values = { dtype: raw, length: values.data.length / sizeBytes(raw), data: values.data };
        const held = shapeAt && ([shapeAt(row)].flat() as (number | null)[]);
        const wanted = held
          ? held.map((length) => (length === -1 ? null : (length ?? NaN)))
          : (given as (number | null)[]);
        const isSound =
          Number.isInteger(values.length) &&
          wanted.every((length) => length === null || (length >= 0 && length < 2 ** 27));
        const fitted = isSound ? fitShape(wanted, values.length) : undefined;
        if (fitted) return { shape: fitted, values };
        const remedy =
          isText(info.dtype) && !raw
            ? `If they are raw bytes, add --dtype ${shellWord(`${name}=T`)}.`
            : 'Correct the row, --shape or --dtype.';
        fail(
          row,
          `${quoted(name)} has ${found}, which do not make the shape ${shapeSettingText(wanted)}${raw ? ` of ${raw}` : ''}. ${remedy}`,
        );
        return undefined;
      });
      const rank = rows.find((tensor) => tensor)?.shape.length;
      for (const [row, tensor] of rows.entries()) {
        if (!tensor || tensor.shape.length === rank) continue;
        fail(
          row,
          `${quoted(name)} has ${tensor.shape.length} axes, where earlier rows have ${rank}. Correct the row.`,
        );
        rows[row] = undefined;
      }
      return [{ ...columnOf(name, rows), dtype: raw ?? info.dtype }];
    },
    finish: () => ({ dtype: asked ?? info.dtype }),
  };
}

/** Users cannot list this step under `steps`. The `shape` setting adds it. */
export const shape = defineStep({
  name: 'shape',
  primitive: 'map',
  summary: 'Gives a flat list, or raw bytes, a shape.',
  examples: [],
  settings: z.custom<ShapeSettings>(),
  columns(names, { column, shape: given }) {
    names.reshape(column);
    if ('column' in given) names.read(given.column);
  },
  prepare: prepareShape,
});

import * as z from 'zod';
import { MAX_RANK } from '../../base/limits.js';
import { quoted, shellWord } from '../../base/wording.js';
import { columnIn } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { IntList } from '../../columns/values.js';
import type { StepContext } from '../context.js';
import { columnName, defineStep } from '../kind.js';

/** The column of text that a step turns into lists. */
export function textToPart(name: string, context: StepContext): ColumnInfo {
  const info = context.column(name);
  if (info.rank === MAX_RANK)
    throw context.refusal(`lists may be nested at most ${MAX_RANK} deep.`);
  if (info.dtype === 'string') return info;
  throw context.refusal(
    `${quoted(name)} holds ${'lists of '.repeat(info.rank)}${info.dtype}, and this step needs text. Choose another column or, if its cells only look like numbers or lists, pass --verbatim ${shellWord(name)}.`,
  );
}

export const chars = defineStep({
  name: 'chars',
  primitive: 'map',
  summary: 'Turns text into a list of strings, one for each code point.',
  examples: ['chars: sequence'],
  settings: z.strictObject({ column: columnName.describe('the column of text') }),
  shorthand: 'column',
  columns: (names, { column }) => names.replace(column),
  prepare: ({ column: name }, context) => ({
    traits: new Map([[name, { sequenceAxes: textToPart(name, context).sequenceAxes }]]),
    map(batch) {
      const { levels, valid, values } = columnIn(batch, name);
      const { data, offsets } = values;
      const [lists, starts] = [new Int32Array(values.length + 1), new IntList()];
      const bytes = Buffer.allocUnsafeSlow(offsets!.at(-1)! - offsets![0]!);
      let size = 0;
      for (let text = 0; text < values.length; text++) {
        const end = valid?.[text] === 0 ? 0 : offsets![text + 1]!;
        for (let at = offsets![text]!; at < end; at++) {
          // In UTF-8, only the bytes that continue a code point start with the bits 10.
          if ((data[at]! & 0xc0) !== 0x80) starts.push(size);
          bytes[size++] = data[at]!;
        }
        lists[text + 1] = starts.length;
      }
      starts.push(size);
      const letters = {
        dtype: 'string' as const,
        length: starts.length - 1,
        data: bytes.subarray(0, size),
        offsets: starts.toArray(),
      };
      return [
        { name, dtype: 'string', levels: [...levels, { offsets: lists, valid }], values: letters },
      ];
    },
  }),
});

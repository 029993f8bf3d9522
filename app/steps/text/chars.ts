import * as z from 'zod';
import { columnIn } from '../../columns/batch.js';
import { IntList } from '../../columns/values.js';
import { columnName, defineStep } from '../kind.js';
import { textColumn } from './text-column.js';

export const chars = defineStep({
  name: 'chars',
  primitive: 'map',
  summary: 'Turns text into a list of strings, one for each code point.',
  examples: ['chars: sequence'],
  settings: z.strictObject({ column: columnName.describe('the column of text') }),
  shorthand: 'column',
  columns: (names, { column }) => names.replace(column),
  prepare: ({ column: name }, context) => ({
    traits: new Map([[name, { sequenceAxes: textColumn(name, context).sequenceAxes }]]),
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

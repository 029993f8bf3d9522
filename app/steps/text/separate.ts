// Turns text such as "8,20,3" into a list of its parts.
import * as z from 'zod';
import { quoted } from '../../base/wording.js';
import { columnIn, type Column } from '../../columns/batch.js';
import { DTYPES, isFloat, isText, type Dtype } from '../../columns/dtype.js';
import { IntList, type Values } from '../../columns/values.js';
import { native } from '../../system/native.js';
import { retype } from '../../values/asked-dtype.js';
import { valueReader } from '../../values/cell.js';
import { checkValues } from '../check-values.js';
import { columnName, defineStep, type Fail } from '../kind.js';
import { textColumn } from './text-column.js';

function isSpace(byte: number): boolean {
  return byte === 32 || (byte >= 9 && byte <= 13);
}

/** The parts as strings, on a new last axis. A space stands for any run of white space. */
function partsOf(column: Column, by: string): Column {
  const { values, valid } = column;
  const { data, offsets } = values;
  const separator = Buffer.from(by);
  const isSeparatorAt = (at: number, end: number): boolean =>
    by === ' '
      ? isSpace(data[at]!)
      : data[at] === separator[0] &&
        at + separator.length <= end &&
        separator.every((byte, next) => data[at + next] === byte);
  const [lists, ends] = [new Int32Array(values.length + 1), new IntList()];
  const bytes = Buffer.allocUnsafeSlow(offsets!.at(-1)! - offsets![0]!);
  let [size, start] = [0, 0];
  const endPart = (): void => {
    if (by !== ' ' || size > start) ends.push((start = size));
  };
  ends.push(0);
  for (let text = 0; text < values.length; text++) {
    const end = valid?.[text] === 0 ? 0 : offsets![text + 1]!;
    for (let at = offsets![text]!; at < end; at++) {
      if (!isSeparatorAt(at, end)) bytes[size++] = data[at]!;
      else {
        endPart();
        at += separator.length - 1;
      }
    }
    if (end > offsets![text]!) endPart();
    lists[text + 1] = ends.length - 1;
  }
  return {
    name: column.name,
    dtype: 'string',
    levels: [...column.levels, { offsets: lists, valid }],
    values: {
      dtype: 'string',
      length: ends.length - 1,
      data: bytes.subarray(0, size),
      offsets: ends.toArray(),
    },
  };
}

/** The strings as cells for the addon, each ended by a zero byte, and with those in `blank` emptied. */
function asCells({ data, offsets, length }: Values, blank: ReadonlySet<number>): Buffer {
  const cells = Buffer.alloc(data.length + length);
  let size = 0;
  for (let part = 0; part < length; part++, size++) {
    const end = blank.size > 0 && blank.has(part) ? 0 : offsets![part + 1]!;
    // No number holds a question mark, so a zero byte within a part still makes its row a bad one.
    for (let at = offsets![part]!; at < end; at++) cells[size++] = data[at] || 0x3f;
  }
  return cells.subarray(0, size);
}

/** Reads the parts by the rules for a table's cells, in which an empty one is null. */
async function numbersIn(parts: Column, dtype: Dtype, rows: number, fail: Fail): Promise<Column> {
  const { name, levels, values } = parts;
  const none = { dtype, length: 0, data: new Uint8Array() };
  if (values.length === 0) return { name, dtype, levels, values: none };
  const parse = (blank: ReadonlySet<number>) =>
    native().parseCells(asCells(values, blank), { hints: [{ name, dtype, verbatim: true }] }, [
      name,
    ]);
  let parsed = await parse(new Set());
  const unfit = new Set(parsed.faults.map(({ row }) => row));
  if (unfit.size > 0) parsed = await parse(unfit);
  const typed = retype(parsed.columns[0]!, { name, dtype }, values.length);
  for (const { row } of typed.faults) unfit.add(row);
  const textAt = valueReader(values);
  if (unfit.size > 0)
    checkValues(
      parts,
      rows,
      fail,
      (part) => unfit.has(part),
      (part) =>
        `${quoted(name)} has the part ${quoted((textAt(part) as string).slice(0, 60))}, which does not fit ${dtype}. Correct it, or give separate another by or dtype.`,
    );
  return { name, dtype, levels, values: typed.column.values, valid: typed.column.valid };
}

export const separate = defineStep({
  name: 'separate',
  primitive: 'map',
  summary: 'Turns text into a list of its parts, as strings or as numbers.',
  examples: ['separate: words', 'separate: {column: ids, by: ",", dtype: int64}'],
  settings: z.strictObject({
    column: columnName.describe('the column of text'),
    by: z
      .string()
      .min(1)
      .optional()
      .describe(
        'what stands between two parts; a space, the default, stands for any run of white space',
      ),
    dtype: z.enum(DTYPES).optional().describe('the dtype of the parts; string by default'),
  }),
  shorthand: 'column',
  columns: (names, { column }) => names.replace(column),
  prepare({ column: name, by = ' ', dtype = 'string' }, context) {
    const { sequenceAxes } = textColumn(name, context);
    // Like all floats from text, these keep their digits while the steps run. How many float32
    // would round is not known yet. Any `rounded` above zero has them counted after the last step.
    const narrows = isFloat(dtype) && dtype !== 'float64';
    return {
      traits: new Map([[name, { sequenceAxes, ...(narrows && { narrowsTo: dtype, rounded: 1 }) }]]),
      async map(batch, fail) {
        const parts = partsOf(columnIn(batch, name), by);
        return [
          isText(dtype)
            ? { ...parts, dtype }
            : await numbersIn(parts, narrows ? 'float64' : dtype, batch.rows, fail),
        ];
      },
    };
  },
});

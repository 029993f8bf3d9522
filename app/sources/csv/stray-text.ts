// Warns when a mostly numeric column was read as strings, and names the cell that caused it.
import type { Fix } from '../../base/errors.js';
import { quoted, shellWord } from '../../base/wording.js';
import { placeOf } from '../../columns/origin.js';
import { readAs } from '../../config/advice.js';
import type { Config } from '../../config/schema.js';
import { NAMES } from '../../config/settings/flag-syntax.js';
import { stepText } from '../../config/step-item.js';
import type { ParsedBatch } from '../../spill/spill.js';
import type { Job } from '../../system/job.js';
import { valueReader } from '../../values/cell.js';
import { hasDecimalComma, looksNumeric } from './rows.js';

const SAMPLE_ROWS = 50;
/** With more different words than this among the numbers, they are no marks for a gap. */
const MOST_MARKS = 3;
/** The usual ways to write a gap among numbers. */
export const USUAL_MARK = /^\s*(n\/?a|#n\/a|<na>|null|none|\\N|[?.]|-+)\s*$/i;
const NUMBERS_WITH_COMMAS = /^\s*-?[\d.]+(,-?[\d.]+)+\s*$/;

function offerSeparate(column: string, cell: string): [remedy: string, fixes: Fix[]] {
  const dtype = cell.includes('.') ? 'float32' : 'int64';
  const step = stepText({ separate: { column, by: ',', dtype } });
  const remedy = `If that is a list, add --step ${shellWord(step)}.`;
  const fix = { label: 'Separate the numbers', change: {}, firstSteps: [step] };
  if (!hasDecimalComma(cell)) return [remedy, [fix]];
  return [
    `${remedy} If it is a decimal comma, pass --decimal comma.`,
    [fix, { label: 'Read decimal commas', change: { decimal: 'comma' } }],
  ];
}

function offerMissing(
  column: string,
  marks: ReadonlySet<string>,
  config: Config,
): [remedy: string, fixes: Fix[]] {
  const skip = `correct such cells, or pass --dtype ${shellWord(`${column}=float64`)} --bad-rows skip.`;
  const change = { ...readAs(column, 'float64').change, badRows: 'skip' as const };
  const fix = { label: 'Read numbers, and skip such rows', change };
  const missing = [...(config.missing ?? []), ...marks];
  const [flag] = NAMES.spell(missing);
  const areCodes = marks.size > MOST_MARKS || [...marks].some((mark) => /\d/.test(mark));
  if (areCodes || flag === undefined) return [`To read numbers, ${skip}`, [fix]];
  return [
    `If that marks a gap, pass --missing ${shellWord(flag)}. Otherwise ${skip}`,
    [{ label: `Take ${[...marks].map(quoted).join(', ')} as missing`, change: { missing } }, fix],
  ];
}

export function noticeStrayText(
  { rows, origin, columns }: ParsedBatch,
  config: Config,
  toSeparate: readonly string[],
  job: Job,
): void {
  for (const { name, reading, levels, values } of columns) {
    const kind = `stray text in ${name}`;
    if (reading !== 'plain' || levels.length > 0 || values.dtype !== 'string' || !origin.lines)
      continue;
    if (toSeparate.includes(name) || job.hasNoticed(kind)) continue;
    const valueAt = valueReader(values);
    const textAt = (row: number): string => valueAt(row) as string;
    const sample = Array.from({ length: Math.min(rows, SAMPLE_ROWS) }, (_, row) =>
      textAt(row),
    ).filter((cell) => !USUAL_MARK.test(cell));
    const numeric = sample.filter((cell) => looksNumeric(cell.replace(/(?<=\d)[,.](?=\d)/g, '')));
    if (numeric.length * 2 < sample.length || numeric.length === 0) continue;
    const marks = new Set<string>();
    let first: number | undefined;
    for (let row = 0; row < rows && marks.size <= MOST_MARKS; row++) {
      if (textAt(row) === '' || looksNumeric(textAt(row))) continue;
      first ??= row;
      marks.add(textAt(row).trim());
    }
    if (first === undefined) continue;
    const cell = textAt(first);
    const [remedy, fixes] =
      hasDecimalComma(cell) || NUMBERS_WITH_COMMAS.test(cell)
        ? offerSeparate(name, cell)
        : offerMissing(name, marks, config);
    job.notice(
      {
        text: `${quoted(name)} is kept as text, since ${placeOf(origin, first)} holds ${quoted(cell.slice(0, 60))}. ${remedy}`,
        column: name,
        rows: { kind: 'stray-text', column: name },
        fixes,
      },
      kind,
    );
  }
}

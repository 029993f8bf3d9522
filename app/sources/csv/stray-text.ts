import { quoted, shellWord } from '../../base/wording.js';
import { placeOf } from '../../columns/origin.js';
import { readAs } from '../../config/advice.js';
import type { ParsedBatch } from '../../spill/spill.js';
import type { Job } from '../../system/job.js';
import { valueReader } from '../../values/cell.js';
import { hasDecimalComma, looksNumeric } from './rows.js';

const SAMPLE_ROWS = 50;

/** Warns when a mostly numeric column was read as strings, and names the cell that caused it. */
export function noticeStrayText({ rows, origin, columns }: ParsedBatch, job: Job): void {
  for (const { name, reading, levels, values } of columns) {
    if (reading !== 'plain' || levels.length > 0 || values.dtype !== 'string' || !origin.lines)
      continue;
    const valueAt = valueReader(values);
    const textAt = (row: number): string => valueAt(row) as string;
    const sample = Array.from({ length: Math.min(rows, SAMPLE_ROWS) }, (_, row) => textAt(row));
    const numeric = sample.filter((cell) => looksNumeric(cell.replace(/(?<=\d)[,.](?=\d)/g, '')));
    if (numeric.length * 2 < sample.length) continue;
    let row = 0;
    while (row < rows && (textAt(row) === '' || looksNumeric(textAt(row)))) row++;
    if (row === rows) continue;
    const change = { ...readAs(name, 'float64').change, badRows: 'skip' as const };
    const [remedy, fix] = hasDecimalComma(textAt(row))
      ? [
          'If that is a decimal comma, pass --decimal comma.',
          { label: 'Read decimal commas', change: { decimal: 'comma' as const } },
        ]
      : [
          `To read numbers, correct such cells, or pass --dtype ${shellWord(`${name}=float64`)} --bad-rows skip.`,
          { label: 'Read numbers, and skip such rows', change },
        ];
    job.notice(
      {
        text: `${quoted(name)} is kept as text, since ${placeOf(origin, row)} holds ${quoted(textAt(row).slice(0, 60))}. ${remedy}`,
        column: name,
        rows: { kind: 'stray-text', column: name },
        fixes: [fix],
      },
      `stray text in ${name}`,
    );
  }
}

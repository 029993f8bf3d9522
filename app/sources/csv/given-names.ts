// The setting `names`, which names a table's columns and may give the last the rest of the line.
import { DataError } from '../../base/errors.js';
import { counted, listed, quoted } from '../../base/wording.js';
import type { Config } from '../../config/schema.js';
import { REST_MARK } from '../../config/values.js';
import type { Reading } from '../source.js';
import { showsHeader } from './header.js';
import { decodeCell, type CsvRow } from './rows.js';

/** The place of the column that takes the rest of the line, if there is one. */
export function placeOfRest({ names }: Config): number | undefined {
  return names?.at(-1)!.endsWith(REST_MARK) ? names.length - 1 : undefined;
}

/**
 * The names without the mark. `table` has the first rows, whose cells up to `used` hold values and
 * which are `width` cells wide.
 */
export function givenNames(
  { file, config, job }: Reading,
  table: readonly CsvRow[],
  { used, width }: { used: number; width: number },
): string[] {
  const names = config.names!.map((name, at) =>
    at === placeOfRest(config) ? name.slice(0, -REST_MARK.length) : name,
  );
  if (names.length < used || names.length > width)
    throw new DataError(
      `${file.path} has ${counted(Math.max(used, 1), 'column')}, but --names gives ${names.length}. Name each one, ` +
        (names.length < used
          ? `or let the last take the rest of the line, as in ${quoted(names.at(-1) + REST_MARK)}.`
          : 'or say what separates them with --delimiter.'),
      { fixes: [{ label: 'Leave the names out', change: { names: undefined } }] },
    );
  const first = table[0]!.cells.map((cell) => decodeCell(cell).slice(0, 30));
  const isHeader = showsHeader(table, config.edition) || first[0] === names[0];
  if (config.header === undefined && isHeader)
    job.notice(
      {
        text: `${file.path}: its first row, ${listed(first.map(quoted), 4)}, was read as data, since --names is given. If it is a header, pass --header yes.`,
        fixes: [{ label: 'The first row is a header', change: { header: true } }],
      },
      'header',
    );
  return names;
}

// Tables whose cells show that they should be read with other settings.
import type { Settings } from '../../config/schema.js';
import { hasDecimalComma, looksNumeric } from '../../sources/csv/rows.js';
import { USUAL_MARK } from '../../sources/csv/stray-text.js';
import { isFreeText } from '../prose.js';
import { scalarsOf, type Sample } from '../sample.js';
import { wordsIn, type SampledColumn } from '../sampled-column.js';
import { mean, shareOf } from '../statistics.js';

function cellsOfText(sample: Sample): SampledColumn[] {
  return scalarsOf(sample).filter(({ isString, info }) => isString && info.isFromCells);
}

/** MovieLens writes `1::1193::5`. */
function doubleColons({ columns, config }: Sample): Settings | undefined {
  const fits = columns.length === 1 && columns[0]!.matching(/^[^:]+::[^:]+::/) === 1;
  return fits && !config.delimiter ? { format: 'csv', delimiter: '::' } : undefined;
}

/** In a table of only text, the first row is taken for the header. It is none if it reads like the rest. */
function noHeader(sample: Sample): Settings | undefined {
  const isValue = (column: SampledColumn): boolean => {
    const { name, counts, texts } = column;
    if (counts.has(name)) return counts.get(name)! > 1 || column.distinct === sample.rows;
    const isCode =
      /\d/.test(name) &&
      shareOf(texts, (text) => text.replace(/\d+/g, '0') === name.replace(/\d+/g, '0')) > 0.9;
    const isLong =
      name.length >= Math.min(25, mean(column.lengths) / 2) &&
      (wordsIn(name).length >= 3 || /^[A-Z]{12,}$/.test(name));
    return isCode || (isLong && column.distinct * 2 > sample.rows);
  };
  const columns = cellsOfText(sample);
  const isOpen =
    sample.config.header === undefined &&
    !sample.config.names &&
    columns.length === sample.columns.length;
  return isOpen && columns.some(isValue) && columns[0]!.name !== 'column0'
    ? { header: false }
    : undefined;
}

/** Columns of numbers that were read as text, for the sake of a few cells such as NA. */
function marksOfGaps(sample: Sample): Settings | undefined {
  const marks = cellsOfText(sample).flatMap(({ counts }) => {
    const cells = [...counts.keys()] as string[];
    const others = cells.filter(
      (cell) => cell !== '' && !looksNumeric(cell) && !hasDecimalComma(cell),
    );
    return others.every((cell) => USUAL_MARK.test(cell)) ? others : [];
  });
  const missing = [...new Set([...(sample.config.missing ?? []), ...marks])];
  return missing.length > (sample.config.missing?.length ?? 0) ? { missing } : undefined;
}

/** Beside a text, a cell such as `3,17` is more likely a list of labels. */
function decimalCommas(sample: Sample): Settings | undefined {
  const fits = (column: SampledColumn): boolean =>
    column.matching(/^-?\d+(,\d+)?$/) === 1 && column.matching(/,/) > 0.5;
  const isOpen = sample.settings.decimal === undefined && !sample.columns.some(isFreeText);
  return isOpen && cellsOfText(sample).some(fits) ? { decimal: 'comma' } : undefined;
}

/** Each gives the settings to change, if any. A later one sees the sample as the earlier leave it. */
export const CELL_CHECKS = [doubleColons, noHeader, marksOfGaps, decimalCommas];

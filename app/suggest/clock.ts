// Finds the columns that say when each row happened.
import { countsOf } from '../base/lists.js';
import type { StepItem } from '../config/step-item.js';
import { numberOf, TIME_NAME } from '../sources/time-patterns.js';
import { namesOf, term } from './offer.js';
import { scalarsOf, type Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';
import { best, greatest, shareOf } from './statistics.js';

export interface Clock {
  /** Several where a date is in parts, or has the time of day beside it. */
  columns: SampledColumn[];
  /** A number for each row, which sorts as the times do. */
  numbers: number[];
  /** Its values are those of a calendar, and not of a counter. */
  isCalendar: boolean;
  /** The steps that rewrite it as ISO 8601. */
  steps?: StepItem[];
  /** No step can sort by it, so it serves only where the rows are in its order already. */
  isUnsortable?: boolean;
}

const ISO_LIKE = /^\s*(\d{4}-\d\d|\d\d?:\d\d|\d{8}T)/;
const YEAR_FIRST = String.raw`^(\d{4})[./-](\d\d)[./-](\d\d)`;
const YEAR_LAST = String.raw`^(\d\d)[./-](\d\d)[./-](\d{4})`;
const LONE_DIGIT = String.raw`(?<!\d)(\d)(?!\d)`;
/** Each way to write a date, with the order of its year, month and day. */
const DATE_FORMS = [
  [YEAR_FIRST, [1, 2, 3]],
  [YEAR_LAST, [3, 2, 1]],
  [YEAR_LAST, [3, 1, 2]],
] as const;
const OTHER_DATE =
  /^\d\d?[./-]\d\d?[./-]\d\d|^\d{4}\W?[QM]\d|^(\w{3,9},? )?(\d\d?\W)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W+\d/i;

export function stepsOf(numbers: readonly number[]): number[] {
  return numbers.slice(1).map((number, at) => number - numbers[at]!);
}

/** The share of the steps that are of the usual size. Months and years differ by up to a tenth. */
export function regularity(steps: readonly number[]): number {
  const counts = countsOf(steps.map((step) => Number(step.toPrecision(3))));
  const [usual = 0] = best([...counts], ([, count]) => count) ?? [];
  return usual === 0 ? 0 : shareOf(steps, (step) => Math.abs(step / usual - 1) <= 0.11);
}

export function counterIn(column: SampledColumn): Clock {
  return { columns: [column], numbers: column.cells.map(numberOf), isCalendar: false };
}

/** Where 03/04/2024 could be either day, the reading under which the rows run more evenly counts. */
function rewrittenDates(column: SampledColumn): Clock | undefined {
  if (column.matching(/^\d+[./-]\d\d?[./-]\d/) < 1) return undefined;
  const lone = new RegExp(LONE_DIGIT, 'g');
  const padded = column.cells.map((cell) => (cell as string).replace(lone, '0$1'));
  const readings = DATE_FORMS.map(([pattern, order]): Clock => {
    const [form, by] = [new RegExp(pattern), order.map((part) => `$${part}`).join('-')];
    const twoDigits = String.raw`replace(${term(column)}, "${LONE_DIGIT}", "0\1")`;
    const iso = `replace(${twoDigits}, "${pattern}", "${by.replaceAll('$', '\\')}")`;
    const numbers = padded.map((text) => numberOf(text.replace(form, by)));
    return {
      columns: [column],
      numbers,
      isCalendar: true,
      steps: [{ derive: { [column.name]: iso } }],
    };
  });
  return best(
    readings.filter(({ numbers }) => !numbers.includes(NaN)),
    ({ numbers }) => -stepsOf(numbers).reduce((sum, step) => sum + Math.abs(step), 0),
  );
}

function clockOfText(column: SampledColumn): Clock | undefined {
  const iso = column.matching(ISO_LIKE) === 1 ? counterIn(column) : undefined;
  if (iso && !iso.numbers.includes(NaN)) return { ...iso, isCalendar: true };
  const rewritten = rewrittenDates(column);
  if (rewritten || column.matching(OTHER_DATE) < 1) return rewritten;
  const places = new Map([...column.counts.keys()].map((text, place) => [text, place]));
  const parsed = column.cells.map((text) => Date.parse(text as string) / 1000);
  const numbers = parsed.includes(NaN) ? column.cells.map((text) => places.get(text)!) : parsed;
  return { columns: [column], numbers, isCalendar: true, isUnsortable: true };
}

function clockOfNumbers(column: SampledColumn): Clock | undefined {
  const [min = 0, max = 0] = column.info.range ?? [];
  // From 1990 to 2040, in seconds or a finer unit.
  const isEpoch = [1, 1e3, 1e6, 1e9].some((unit) => min > 6.3e8 * unit && max < 2.2e9 * unit);
  const counter = counterIn(column);
  if (column.isInteger && min > 19e6 && max < 21e6) {
    const numbers = counter.numbers.map((number) => numberOf(String(number)));
    if (!numbers.includes(NaN)) return { ...counter, numbers, isCalendar: true };
  }
  const isYear =
    min >= 1500 &&
    max <= 2100 &&
    (column.isNamed(/^(year|yr)$/) ||
      (shareOf(stepsOf(counter.numbers), (step) => step >= 0 && step <= 1) > 0.8 &&
        max - min < 400 &&
        min > 1690 &&
        max > 1900));
  const isCalendar = isEpoch || isYear || column.info.timeUnit !== undefined;
  return isCalendar || column.isNamed(TIME_NAME) ? { ...counter, isCalendar } : undefined;
}

/** Adds the next column for as long as that refines the time, as a month does a year. */
function withFinerParts(clock: Clock, columns: readonly SampledColumn[]): Clock {
  const next = columns[columns.indexOf(clock.columns.at(-1)!) + 1];
  const steps = stepsOf(clock.numbers);
  if (!next || next.hasGaps || !clock.isCalendar || shareOf(steps, (step) => step === 0) < 0.3)
    return clock;
  const isTimeOfDay = next.matching(/^\d\d?:\d\d(:[\d.]+)?$/) === 1;
  const isPart = next.isInteger && next.info.range![0] >= 0 && next.info.range![1] <= 366;
  const parts = isTimeOfDay || isPart ? counterIn(next).numbers : [NaN];
  if (parts.includes(NaN)) return clock;
  const span = isTimeOfDay ? 1 : greatest(parts) - (next.info.range![0] - 1);
  const numbers = clock.numbers.map((number, row) => number * span + parts[row]!);
  // Integers beside a whole date are more often the ids of what was observed on that day.
  const followsYear = clock.columns[0]!.isInteger && clock.columns[0]!.info.range![1] <= 2100;
  const refines =
    isTimeOfDay ||
    (followsYear &&
      shareOf(stepsOf(numbers), (step) => step >= 0) > 0.97 &&
      [4, 12, 24, 28, 30, 31, 52, 53, 60, 365, 366].includes(span));
  return refines
    ? withFinerParts({ ...clock, columns: [...clock.columns, next], numbers }, columns)
    : clock;
}

/** Each column of times. Its values tell that or, for a counter, its name. */
export function clocksOf(sample: Sample): Clock[] {
  const columns = scalarsOf(sample);
  return columns
    .filter((column) => !column.hasGaps && column.distinct > 1 && column.info.dtype !== 'bool')
    .flatMap(
      (column) =>
        (column.isString ? clockOfText(column) : column.isNumeric && clockOfNumbers(column)) || [],
    )
    .map((clock) => withFinerParts(clock, columns));
}

/** The setting `order` of the step `sequence`. */
export function orderBy(clock: Clock | undefined): { order?: string | string[] } {
  if (!clock || clock.isUnsortable) return {};
  const names = namesOf(clock.columns);
  return { order: names.length > 1 ? names : names[0] };
}

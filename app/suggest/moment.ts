// What the columns of a table in time hold at each moment: readings, an item, or a state.
import type { StepItem } from '../config/step-item.js';
import { clocksOf, orderBy, stepsOf, type Clock } from './clock.js';
import type { Grouping } from './grouping.js';
import { ID_NAME, isCategory, LABEL_NAME } from './labels.js';
import { freeName, namesOf, term } from './offer.js';
import { isFreeText } from './prose.js';
import { isWhole, scalarsOf, type Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';
import { best, shareOf } from './statistics.js';

export const ITEM_NAME =
  /^(item|product|movie|book|song|track|video|article|page|url|sku|asin|artist|event|action|word|token|stock.?code)([^a-z]?(id|no|name|type))?$/;

export interface Moment {
  /** What each event is of, such as a product. Absent where the rows are readings. */
  item?: SampledColumn;
  /** Numbers that are quantities. */
  measures: SampledColumn[];
  /** Other columns of names or ids. */
  categories: SampledColumn[];
  /** The columns that have one value for each key. */
  statics: SampledColumn[];
}

interface Frame {
  keys: readonly SampledColumn[];
  clock?: Clock;
  grouping: Grouping;
  isRegular: boolean;
}

function numbersTheRows({ isInteger, cells }: SampledColumn): boolean {
  return (
    isInteger &&
    shareOf(stepsOf(cells.map(Number)), (step) => step === 1) > 0.98 &&
    new Set(cells).size === cells.length
  );
}

/** Quantities gather around their middle, and ids do not. */
function isBellShaped({ info, values }: SampledColumn): boolean {
  const [min, max] = info.range!;
  return (
    shareOf(values, (value) => Math.abs(Number(value) - (min + max) / 2) <= (max - min) / 4) > 0.7
  );
}

/** Such as how many were bought: a few small numbers, of which 1 is by far the commonest. */
function isCount({ info, counts, values }: SampledColumn): boolean {
  return info.range![1] <= 100 && (counts.get(1) ?? 0) > values.length / 3;
}

function findItem(
  varying: readonly SampledColumn[],
  { clock, grouping, isRegular }: Frame,
): SampledColumn | undefined {
  const quantities = varying.filter((own) => own.isNumeric && own.distinct > 12);
  const mayBeItem = (column: SampledColumn): boolean => {
    const others = quantities.filter((own) => own !== column).length;
    if (!column.isString && !column.isInteger) return false;
    if (column.isNamed(ITEM_NAME)) return true;
    if (column.distinct > column.values.length * 0.98 && varying.length > 1) return false;
    if (column.isString)
      return isRegular ? others === 0 : others <= 2 && (others === 0 || column.distinct >= 8);
    if (isRegular)
      return (
        others === 0 &&
        !clock!.isCalendar &&
        varying.length <= 2 &&
        grouping.smoothness(column, clock) < 0.5
      );
    return (
      others <= 1 &&
      (varying.length === 1 || column.distinct > 5) &&
      (column.isNamed(ID_NAME) || !(isBellShaped(column) || isCount(column)))
    );
  };
  return best(
    varying.filter(mayBeItem),
    (own) =>
      Number(own.isNamed(ITEM_NAME)) * 2 +
      Number(own.isNamed(ID_NAME)) +
      Number(own.distinct >= 8) * 2,
  );
}

export function momentOf(sample: Sample, frame: Frame): Moment {
  const { keys, clock, grouping } = frame;
  const times = [clock ?? [], clocksOf(sample).filter(({ isCalendar }) => isCalendar)].flat();
  const rest = scalarsOf(sample).filter(
    (column) =>
      (column.isNumeric || column.isString) &&
      !keys.includes(column) &&
      !times.some(({ columns }) => columns.includes(column)) &&
      !isFreeText(column) &&
      !(numbersTheRows(column) && !column.isNamed(ITEM_NAME)),
  );
  const statics = rest.filter((column) => column.distinct > 1 && grouping.isConstant(column));
  const varying = rest.filter((column) => !statics.includes(column));
  const item =
    keys.length > 0
      ? findItem(
          varying.filter(({ distinct }) => distinct > 1),
          frame,
        )
      : undefined;
  const others = varying.filter((column) => column !== item);
  const isName = (column: SampledColumn): boolean =>
    column.isString ||
    (column.isInteger &&
      (column.isNamed(ID_NAME) ||
        (!item && column.isNamed(LABEL_NAME) && column.distinct <= 30 && !column.isNamed(/^y$/))));
  const numbers = others.filter((column) => !isName(column));
  // Integers that only ever rise are a device's own clock, where no other column tells the time.
  const isDeviceClock = ({ isInteger, cells }: SampledColumn): boolean =>
    !clock && isInteger && shareOf(grouping.steps(cells.map(Number)), (step) => step > 0) > 0.98;
  return {
    item,
    measures: numbers.every(isDeviceClock) ? numbers : numbers.filter((own) => !isDeviceClock(own)),
    categories: others.filter(
      (column) => isName(column) && isCategory(column) && column.distinct > 1,
    ),
    statics,
  };
}

/** The steps that give a row for each key. `statics` stay single values. */
export function sequenceSteps(
  sample: Sample,
  by: readonly string[],
  clock: Clock | undefined,
  statics: readonly SampledColumn[] = [],
): StepItem[] {
  // The step refuses a static column that varies, which only all the rows can rule out.
  const isSure = statics.length > 0 && isWhole(sample);
  const lasts = isSure ? [] : statics.map((column) => [column.name, `last(${term(column)})`]);
  return [
    ...(clock?.steps ?? []),
    {
      sequence: {
        ...(by.length > 0 && { by: by.length > 1 ? by : by[0] }),
        ...orderBy(clock),
        ...(isSure && { static: namesOf(statics) }),
      },
    },
    ...(lasts.length > 0 ? [{ derive: Object.fromEntries(lasts) as Record<string, string> }] : []),
  ];
}

/** The steps that make one scaled matrix of the readings, and keep only it and `others`. */
export function matrixSteps(
  sample: Sample,
  measures: readonly SampledColumn[],
  others: readonly string[],
): { name: string; steps: StepItem[] } {
  const name = freeName(sample, measures.some((own) => own.name === 'x') ? 'readings' : 'x');
  const [first, last] = [measures[0]!, measures.at(-1)!];
  const isRange =
    measures.length > 4 &&
    sample.columns.indexOf(last) - sample.columns.indexOf(first) === measures.length - 1;
  const steps = [
    {
      stack: { into: name, columns: isRange ? [`${first.name}..${last.name}`] : namesOf(measures) },
    },
    { select: [name, ...others] },
    ...(measures.some(({ hasGaps }) => hasGaps)
      ? [{ fill: { column: name, with: 'forward' } }]
      : []),
    { normalize: name },
  ];
  return { name, steps };
}

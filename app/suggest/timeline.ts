// Tells whether a table's rows are moments in time, and if so whose they are and what orders them.
import { KEY_NAME } from '../sources/time-patterns.js';
import { clocksOf, counterIn, stepsOf, type Clock } from './clock.js';
import { Grouping } from './grouping.js';
import { ID_NAME, LABEL_NAME } from './labels.js';
import { ITEM_NAME, momentOf, type Moment } from './moment.js';
import { isFreeText, isProse } from './prose.js';
import { scalarsOf, type Sample } from './sample.js';
import type { SampledColumn } from './sampled-column.js';
import { best, shareOf } from './statistics.js';

const LEAST_ROWS = 6;
/** How many of the first columns are tried as a key, or as a counter. */
const MOST_TRIED = 6;

export interface Timeline extends Moment {
  /** Empty for one long series. */
  keys: SampledColumn[];
  /** Absent where only the order of the rows tells the time. */
  clock?: Clock;
  grouping: Grouping;
  /** Each key has a row at each tick of the clock. */
  isRegular: boolean;
}

interface Key {
  keys: SampledColumn[];
  grouping: Grouping;
}

function keysOf(sample: Sample, others: readonly SampledColumn[]): Key[] {
  const mayBeKey = (column: SampledColumn): boolean =>
    !column.hasGaps &&
    column.distinct > 1 &&
    (column.isString
      ? !column.counts.has('')
      : column.info.dtype !== 'bool' &&
        column.values.every((value) => Number.isInteger(Number(value))));
  const all = others.filter(mayBeKey);
  return all
    .filter((column, at) => at < MOST_TRIED || at === all.length - 1 || column.isNamed(KEY_NAME))
    .map((column) => ({ keys: [column], grouping: new Grouping(sample, column.cells) }))
    .filter(({ grouping }) => grouping.rowsEach >= 2);
}

/** How much speaks for a key: that its rows lie together and in order, and only then its name. */
function weigh({ keys: [key], grouping }: Key, clock: Clock | undefined, sample: Sample): number {
  const whole = new Grouping(sample);
  const explainsOrder = clock && grouping.follows(clock) && !whole.follows(clock);
  const explainsTies = clock && grouping.isSampledBy(clock) && !whole.isSampledBy(clock);
  return (
    Number(explainsTies ?? 0) * 5 +
    Number(explainsOrder ?? 0) * 3 +
    Number(grouping.isContiguous) * 2 +
    Number(key!.isNamed(KEY_NAME)) * 3 +
    Number(key!.isNamed(ID_NAME)) * 0.5 -
    Number(key!.isNamed(ITEM_NAME)) * 1.5 -
    Number(key!.isNamed(LABEL_NAME)) * 3 -
    Number(key!.distinct < 5) -
    sample.columns.indexOf(key!) / sample.columns.length
  );
}

/** Such as a store and a product, where neither alone has one row a day. */
function keyOfTwo(sample: Sample, keys: readonly Key[], clock: Clock): Key | undefined {
  if (new Set(clock.numbers).size * 4 > sample.rows) return undefined;
  const columns = keys.slice(0, 4).map(({ keys: [key] }) => key!);
  return columns
    .flatMap((a, at) => columns.slice(at + 1).map((b) => [a, b] as const))
    .map(([a, b]) => ({
      keys: [a, b],
      grouping: new Grouping(
        sample,
        a.cells.map((cell, row) => `${String(cell)}\0${String(b.cells[row])}`),
      ),
    }))
    .find(({ grouping }) => grouping.rowsEach >= 8 && grouping.isSampledBy(clock));
}

function timelineFor(sample: Sample, key: Key | undefined, clock?: Clock): Timeline {
  const { keys = [], grouping = new Grouping(sample) } = key ?? {};
  const isRegular = clock !== undefined && grouping.isSampledBy(clock);
  return {
    keys,
    clock,
    grouping,
    isRegular,
    ...momentOf(sample, { keys, clock, grouping, isRegular }),
  };
}

function byClock(sample: Sample, clock: Clock): Timeline | undefined {
  const keys = keysOf(
    sample,
    scalarsOf(sample).filter((own) => !clock.columns.includes(own)),
  );
  const alone = timelineFor(sample, undefined, clock);
  const single = best(keys, (key) => weigh(key, clock, sample));
  const isEnough = alone.isRegular || single?.grouping.isSampledBy(clock);
  const key = (isEnough ? undefined : keyOfTwo(sample, keys, clock)) ?? single;
  const keyed = key && timelineFor(sample, key, clock);
  if (keyed) {
    const [first] = keyed.keys as [SampledColumn];
    const isTold =
      first.isNamed(KEY_NAME) ||
      (first === sample.columns[0] && key.grouping.isContiguous && first.distinct > 2);
    // One row at each tick is a series, even if some of its columns repeat.
    const hasKeys = alone.isRegular
      ? isTold ||
        (keyed.item &&
          keyed.measures.length <= 1 &&
          (!clock.isCalendar || (first.isString && keyed.item.isString)))
      : isTold ||
        keyed.isRegular ||
        keyed.item ||
        weigh(key, clock, sample) > 2 ||
        (first.isString && first.distinct >= 10);
    if (hasKeys) return keyed;
  }
  const steps = stepsOf(clock.numbers);
  const isSorted = steps.every((step) => step >= 0) || steps.every((step) => step <= 0);
  if (alone.isRegular || (isSorted && shareOf(steps, (step) => step === 0) < 0.2)) return alone;
  // Beside times that are no series, a lone column that repeats says whose they are.
  const isLone = sample.columns.length === clock.columns.length + 1;
  return isLone && keyed && keyed.keys[0]!.distinct >= 10 ? keyed : undefined;
}

/** Without telling values or names, time shows as a number that starts again for each key. */
function byCounter(sample: Sample, keys: readonly Key[]): Timeline | undefined {
  const numbers = scalarsOf(sample).filter(
    (own) => own.isNumeric && !own.hasGaps && own.distinct > 2,
  );
  const clocks = numbers
    .filter((_, at) => at < MOST_TRIED || at === numbers.length - 1)
    .map(counterIn);
  const whole = new Grouping(sample);
  const pairs = clocks
    .filter((clock) => !whole.follows(clock))
    .flatMap((clock) =>
      keys.filter(({ keys: [key] }) => key !== clock.columns[0]).map((key) => ({ key, clock })),
    )
    .filter(({ key: { grouping }, clock }) => {
      const steps = grouping.steps(clock.numbers);
      // Sorted items also rise, so an uneven counter needs another column that tells the rows apart.
      const hasRest =
        sample.columns.filter(({ distinct }) => distinct > 10).length > 2 ||
        !clock.columns[0]!.isInteger;
      const rises = steps.length >= 12 && hasRest && steps.every((step) => step > 0);
      return (
        sample.columns.length > 2 &&
        grouping.rowsEach >= 3 &&
        (rises || grouping.isSampledBy(clock))
      );
    });
  const found = best(pairs, ({ key, clock }) => weigh(key, clock, sample));
  return found && timelineFor(sample, found.key, found.clock);
}

/** Two columns of ids, or readings that change little from one row to the next. */
function byRowOrder(sample: Sample, keys: readonly Key[]): Timeline | undefined {
  const columns = scalarsOf(sample);
  if (columns.some(isProse)) return undefined;
  const last = columns.at(-1)!;
  const isLastTime =
    columns.length > 2 && last.isInteger && !last.hasGaps && last.distinct > sample.rows * 0.95;
  const clock = isLastTime ? counterIn(last) : undefined;
  const key = best(keys, (own) => weigh(own, clock, sample));
  const keyed = key && timelineFor(sample, key, clock);
  const isNamed = key?.keys[0]!.isNamed(KEY_NAME);
  if (
    keyed?.item &&
    (isNamed || (columns.length <= 4 && key!.keys[0]!.distinct >= 4 && keyed.item.distinct >= 5))
  )
    return keyed;
  const isSmooth = ({ grouping, measures }: Timeline): boolean =>
    grouping.rowsEach >= 20 && shareOf(measures, (own) => grouping.smoothness(own) > 0.6) >= 0.6;
  const ofKey =
    key?.grouping.isContiguous && (key.keys[0] === columns[0] || isNamed)
      ? timelineFor(sample, key)
      : undefined;
  // A table that is sorted by its class looks smooth until each class is taken by itself.
  const isSortedByClass = keys.some(
    (own) => own.grouping.isContiguous && !isSmooth(timelineFor(sample, own)),
  );
  return [ofKey, isSortedByClass ? undefined : timelineFor(sample, undefined)].find(
    (own) => own && isSmooth(own),
  );
}

function findTimeline(sample: Sample): Timeline | undefined {
  if (sample.rows < LEAST_ROWS || sample.columns.some(({ rank }) => rank > 0)) return undefined;
  const clock = best(
    // Two years, say, are two classes and not a course of time.
    clocksOf(sample).filter(({ numbers }) => new Set(numbers).size > 2),
    (own) => Number(own.isCalendar) * sample.rows + new Set(own.numbers).size,
  );
  const timed = clock && byClock(sample, clock);
  if (timed && (!clock.isUnsortable || timed.grouping.follows(clock))) return timed;
  if (sample.columns.some(isFreeText)) return undefined;
  const keys = keysOf(sample, scalarsOf(sample));
  return byCounter(sample, keys) ?? (clock?.isUnsortable ? undefined : byRowOrder(sample, keys));
}

const found = new WeakMap<Sample, Timeline | undefined>();

/** Several recognisers ask for it, and it is worked out once. */
export function timelineOf(sample: Sample): Timeline | undefined {
  if (!found.has(sample)) found.set(sample, findTimeline(sample));
  return found.get(sample);
}

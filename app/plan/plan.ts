import type { Notice } from '../advice.js';
import type { DataOutline } from '../columns/dataset.js';
import type { Config, Strategy } from '../config/schema.js';
import { DataError } from '../errors.js';
import { HistogramBuilder, type Histogram } from '../profile/histogram.js';
import { survey } from '../profile/survey.js';
import { counted, grouped, listed, quoted } from '../wording.js';
import { optimalWidths, widthFor } from './optimal-widths.js';
import { Router } from './route.js';
import { makeRules } from './rules.js';
import type { Surveyed } from './shapes.js';
import { tally, type Tally } from './tally.js';
import {
  cellsOf,
  dimensionName,
  paddedShape,
  raggedAxes,
  type Bucket,
  type Plan,
  type Rules,
} from './types.js';

export const DEFAULT_BUCKETS = 8;
/** At up to ten bytes a cell, this keeps a record under the 2 GiB of a protocol buffer. */
const MAX_RECORD_CELLS = 2 ** 27;

/** The records' lengths on `main`, as they are after any cut, drop or division. */
export function keptLengths(data: DataOutline, rules: Rules, main: number): Histogram {
  const router = new Router(rules, data.splitRows.keys());
  const histogram = new HistogramBuilder();
  for (const batch of data.outlines()) {
    const routes = router.route(batch);
    for (let record = 0; record < routes.count; record++) {
      const row = routes.rows[record]!;
      const length = router.keptCount(routes, record, main, routes.lengths[main]![row]!);
      histogram.add(length, batch.weights ? batch.weights[row]! : 1);
    }
  }
  return histogram.build();
}

function sizeBuckets(rules: Rules, { splits, longest }: Tally, multipleOf: number): Bucket[] {
  return longest.map((lengths, bucket) => {
    const records = splits.reduce((sum, split) => sum + split.records[bucket]!, 0);
    const widths = rules.dimensions.map(({ limit }, dimension) => {
      const length = lengths[dimension]!;
      if (rules.strategy === 'ragged') return length;
      if (rules.strategy === 'pad') return widthFor(limit ?? length, multipleOf);
      if (dimension === rules.main) return rules.widths[bucket]!;
      // A bucket that is empty today should still hold the rows of another source.
      const needed = records > 0 ? length : Math.max(...longest.map((other) => other[dimension]!));
      return rules.fixedWidths[dimension]?.[bucket] ?? widthFor(needed, multipleOf);
    });
    return { widths, records };
  });
}

function checkRecordSize({ columns }: Rules, bucket: Bucket): void {
  const shapes = columns.map((column) => paddedShape(column, bucket));
  const cells = shapes.map(cellsOf);
  if (bucket.records === 0 || cells.reduce((sum, count) => sum + count, 0) <= MAX_RECORD_CELLS)
    return;
  const largest = cells.indexOf(Math.max(...cells));
  throw new DataError(
    `Padded to ${shapes[largest]!.map(grouped).join(' x ')}, ${quoted(columns[largest]!.name)} takes a ` +
      `record over the limit of ${grouped(MAX_RECORD_CELLS)} cells. Lower --length, or choose --strategy ragged.`,
  );
}

/** Lists of one fixed length are no group, yet they may well be aligned, as ids and labels are. */
function noticeLoneCuts({ columns, dimensions }: Rules, { surveys }: Surveyed): Notice[] {
  return columns.flatMap(({ name, dimensions: [dimension] }, index) => {
    const [only, another] = surveys[index]!.axes[0]?.lengths ?? [];
    const limit = dimensions[dimension ?? -1]?.limit ?? Infinity;
    if (!only || another || only[0] <= limit) return [];
    const alike = columns.filter(({ shape }) => shape[0] === only[0]).map((column) => column.name);
    if (alike.length === 0) return [];
    const groups = dimensions.map(({ members }) =>
      members
        .filter(
          (member) =>
            raggedAxes(columns.find((own) => own.name === member.column)!)[0] === member.axis,
        )
        .map(({ column }) => column),
    );
    const group = groups
      .map((names) => (names.includes(name) ? [...names, ...alike] : names))
      .filter((names) => names.length > 1);
    return {
      text: `${quoted(name)} is shortened, but not ${listed(alike.map(quoted))}, of the same length. If they are aligned, name them with --group.`,
      fixes: [{ label: 'Cut them together', change: { group } }],
    };
  });
}

function noticesFor(rules: Rules, { splits }: Tally, surveyed: Surveyed): Notice[] {
  const { config } = surveyed;
  const notices = splits
    .filter(({ records }) => records.every((count) => count === 0))
    .map(({ name }) => `The split ${name} has no records.`);
  if (rules.strategy === 'bucket' && rules.main === null)
    notices.push('No column varies in length, so there is one bucket.');
  if (rules.strategy === 'bucket' && rules.dimensions.length > 1 && config.bucketBy === undefined) {
    const name = dimensionName(rules, rules.dimensions[rules.main!]!);
    notices.push(
      `The buckets follow ${quoted(name)}, which padding wastes most on. --bucket-by names another axis.`,
    );
  }
  return [...notices.map((text) => ({ text })), ...noticeLoneCuts(rules, surveyed)];
}

export function planStrategy(
  surveyed: Surveyed,
  strategy: Strategy,
): { plan: Plan; advice: Notice[] } {
  const { data, config } = surveyed;
  const rules = makeRules(surveyed, strategy);
  const { main, columns } = rules;
  if (strategy === 'bucket' && main !== null && rules.widths.length === 0) {
    const count = config.buckets ?? DEFAULT_BUCKETS;
    rules.widths = optimalWidths(keptLengths(data, rules, main), count, config.multipleOf);
  }
  const counts = tally(data, rules);
  const { ledger, splits } = counts;
  if (ledger.records === 0) {
    throw new DataError(
      `All ${counted(ledger.rows.dropped, 'row')} would be dropped. Raise --length, choose another --overflow or --nulls, or leave out a column.`,
    );
  }
  const buckets = sizeBuckets(rules, counts, config.multipleOf);
  let values = 0;
  let cells = 0;
  for (const [index, column] of strategy === 'ragged' ? [] : columns.entries()) {
    if (!column.shape.includes(null)) continue;
    const account = ledger.columns[index]!;
    const padded = buckets.reduce(
      (sum, bucket) => sum + bucket.records * cellsOf(paddedShape(column, bucket)),
      0,
    );
    account.padding = padded - account.written;
    values += account.written;
    cells += padded;
  }
  if (strategy !== 'ragged') for (const bucket of buckets) checkRecordSize(rules, bucket);
  const advice = noticesFor(rules, counts, surveyed);
  const plan = {
    ...rules,
    widths:
      strategy === 'ragged' || main === null ? [] : buckets.map(({ widths }) => widths[main]!),
    records: ledger.records,
    efficiency: cells > 0 ? values / cells : 1,
    buckets,
    splits,
    ledger,
    notices: advice.map(({ text }) => text),
  };
  return { plan, advice };
}

/** A plan for each strategy. This reads no values and touches no file. */
export function makePlans(
  data: DataOutline,
  config: Config,
  strategies: readonly Strategy[],
): Plan[] {
  const surveyed = { data, config, surveys: survey(data, config.nulls) };
  return strategies.map((strategy) => planStrategy(surveyed, strategy).plan);
}

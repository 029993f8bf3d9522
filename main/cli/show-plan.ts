import { counted, grouped, listed, percent, shapeText, size } from '../../app/base/wording.js';
import type { Converted } from '../../app/calls/convert.js';
import type { Comparison } from '../../app/calls/plan.js';
import type { ConvertedPart } from '../../app/calls/run-part.js';
import { partText } from '../../app/columns/part.js';
import { pythonToLoad } from '../../app/plan/python-to-load.js';
import {
  describePacking,
  describeRows,
  describeTrained,
  usedCounts,
  valuesLost,
} from '../../app/plan/ledger.js';
import { lossTable } from '../../app/plan/losses.js';
import { recordColumns } from '../../app/plan/storage.js';
import { hasOneShape, strategyFor } from '../../app/plan/strategies/list.js';
import { dimensionName, paddedShape, type Plan } from '../../app/plan/types.js';
import { showSteps } from './show-steps.js';
import { table } from './text.js';

const MOST_CLASSES = 10;

function showColumns(plan: Omit<Plan, 'notices'>): string[] {
  const { buckets, ledger } = plan;
  const keys = usedCounts(ledger);
  const rows = recordColumns(plan).map((column, index) => [
    column.name,
    column.dtype,
    shapeText(hasOneShape(plan) ? paddedShape(column, buckets[0]!) : column.shape),
    ...keys.map((key) => grouped(ledger.columns[index]![key])),
  ]);
  return table([['column', 'dtype', 'shape', ...keys], ...rows], `lll${'r'.repeat(keys.length)}`);
}

function showLosses(losses: NonNullable<Plan['losses']>): string[] {
  const { header, rows, more } = lossTable(losses, MOST_CLASSES);
  return [...table([header, ...rows], 'lrrrrr'), ...(more ? [`${more} --json lists all.`] : [])];
}

export function showPlan(plan: Omit<Plan, 'notices'>): string[] {
  const { strategy, records, efficiency, splits, buckets, dimensions, ledger } = plan;
  const parts = splits.map(
    ({ name, records: counts }) =>
      `${name} ${grouped(counts.reduce((sum, count) => sum + count, 0))}`,
  );
  const lines = [
    `${strategy}: ${counted(records, 'record')}${splits.length > 1 ? ` (${parts.join(', ')})` : ''}, ${percent(efficiency)} real values`,
    '',
    ...showSteps(ledger.steps),
    ...showColumns(plan),
  ];
  if (strategyFor(plan).hasBuckets) {
    const header = [
      'bucket',
      ...dimensions.map((dimension) => `width of ${dimensionName(plan, dimension)}`),
      'records',
    ];
    const rows = buckets.map((bucket, index) =>
      [index, ...bucket.widths, bucket.records].map(grouped),
    );
    lines.push('', ...table([header, ...rows], 'r'.repeat(header.length)));
  }
  if (plan.packing) lines.push('', describePacking(plan));
  if (plan.losses) lines.push('', ...showLosses(plan.losses));
  return [...lines, '', describeRows(ledger), ...describeTrained(ledger)];
}

export function showComparison({ plans, refused }: Comparison): string[] {
  const rows = plans.map(
    ({ strategy, records, efficiency, attentionEfficiency, ledger, widths }) => [
      strategy,
      grouped(records),
      percent(efficiency),
      percent(attentionEfficiency),
      grouped(ledger.rows.cut),
      grouped(ledger.rows.dropped),
      grouped(valuesLost(ledger)),
      listed(widths.map(String), 16),
    ],
  );
  return [
    ...table(
      [
        [
          'strategy',
          'records',
          'real values',
          'real attention',
          'rows cut',
          'rows dropped',
          'values lost',
          'widths',
        ],
        ...rows,
      ],
      'lrrrrrrl',
    ),
    '',
    ...refused.map(({ strategy, reason }) => `No ${strategy}: ${reason}`),
    'Add --strategy NAME to see one plan in full.',
  ];
}

function describeShards({ shards, output }: Pick<Converted, 'shards' | 'output'>): string {
  const bytes = shards.reduce((sum, shard) => sum + shard.bytes, 0);
  return `${counted(shards.length, 'shard')} (${size(bytes)}) to ${output}`;
}

export function showPart(converted: ConvertedPart): string[] {
  const { part, records } = converted;
  return [
    `Part ${partText(part)} has ${counted(records, 'record')}. Wrote ${describeShards(converted)}.`,
    'Once all the parts are done, join them with hemline merge.',
  ];
}

export function showConverted(converted: Converted): string[] {
  const { plan, ledger, engine } = converted;
  return [
    ...showPlan({ ...plan, ledger }),
    `Wrote ${describeShards(converted)}, with the ${engine.name} engine on ${engine.device}.`,
    '',
    'In Python:',
    ...pythonToLoad(converted).map((line) => `  ${line}`),
  ];
}

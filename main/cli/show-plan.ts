import type { Converted } from '../../app/calls/convert.js';
import { dimensionName, paddedShape, type Ledger, type Plan } from '../../app/plan/types.js';
import { counted, grouped, listed } from '../../app/wording.js';
import { percent, shapeText, size, table } from './text.js';

function total({ columns }: Ledger, key: 'cut' | 'dropped'): number {
  return columns.reduce((sum, column) => sum + column[key], 0);
}

/** What became of the rows, with every loss named. */
function showRows(ledger: Ledger): string {
  const { read, kept, dropped, skipped, cut, divided } = ledger.rows;
  const losses = [
    ...(cut > 0
      ? [`${counted(cut, 'row')} cut, ${counted(total(ledger, 'cut'), 'value')} lost`]
      : []),
    ...(dropped > 0
      ? [`${counted(dropped, 'row')} dropped, ${counted(total(ledger, 'dropped'), 'value')} lost`]
      : []),
    ...(skipped > 0 ? [`${counted(skipped, 'row')} skipped as unreadable`] : []),
  ];
  const pieces = divided > 0 ? `, ${grouped(divided)} of them split` : '';
  return `${counted(read, 'row')} read, ${grouped(kept)} kept${pieces}; ${losses.join('; ') || 'nothing cut or dropped'}.`;
}

function showColumns({ columns, strategy, buckets, ledger }: Omit<Plan, 'notices'>): string[] {
  const keys = (
    [
      'read',
      'filled',
      'repeated',
      'written',
      'cut',
      'dropped',
      'padding',
      'rounded',
      'emptied',
    ] as const
  ).filter(
    (key) =>
      key === 'read' || key === 'written' || ledger.columns.some((column) => column[key] > 0),
  );
  const rows = columns.map((column, index) => [
    column.name,
    column.dtype,
    shapeText(strategy === 'pad' ? paddedShape(column, buckets[0]!) : column.shape),
    ...keys.map((key) => grouped(ledger.columns[index]![key])),
  ]);
  return table([['column', 'dtype', 'shape', ...keys], ...rows], `lll${'r'.repeat(keys.length)}`);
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
    ...showColumns(plan),
  ];
  if (strategy === 'bucket') {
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
  return [...lines, '', showRows(ledger)];
}

export function showComparison({ plans }: { plans: Plan[] }): string[] {
  const rows = plans.map(({ strategy, records, efficiency, ledger, widths }) => [
    strategy,
    grouped(records),
    percent(efficiency),
    grouped(ledger.rows.cut),
    grouped(ledger.rows.dropped),
    grouped(total(ledger, 'cut') + total(ledger, 'dropped')),
    listed(widths.map(String), 16),
  ]);
  return [
    ...table(
      [
        ['strategy', 'records', 'real values', 'rows cut', 'rows dropped', 'values lost', 'widths'],
        ...rows,
      ],
      'lrrrrrl',
    ),
    '',
    'Add --strategy NAME to see one plan in full.',
  ];
}

export function showConverted({ output, plan, ledger, shards, engine }: Converted): string[] {
  const bytes = shards.reduce((sum, shard) => sum + shard.bytes, 0);
  const split = plan.splits.some(({ name }) => name === 'train') ? 'train' : plan.splits[0]!.name;
  return [
    ...showPlan({ ...plan, ledger }),
    `Wrote ${counted(shards.length, 'shard')} (${size(bytes)}) to ${output}, with the ${engine.name} engine on ${engine.device}.`,
    '',
    'In Python:',
    `  import sys; sys.path.insert(0, ${JSON.stringify(output)})`,
    `  import loader; dataset = loader.load("${split}", batch_size=32)`,
  ];
}

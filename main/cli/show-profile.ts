import { counted, grouped, shapeText } from '../../app/base/wording.js';
import type { AxisProfile, ColumnProfile, Profile } from '../../app/profile/profile.js';
import { showSteps } from './show-steps.js';
import { table } from './text.js';

const BARS = 12;
const BAR_COLUMNS = 40;
const MOST_LABELS = 20;
const LABEL_COLUMNS = 40;
const EIGHTHS = ' ▏▎▍▌▋▊▉';

function bar(share: number): string {
  const eighths = share > 0 ? Math.max(1, Math.round(share * BAR_COLUMNS * 8)) : 0;
  return ('█'.repeat(eighths >> 3) + EIGHTHS[eighths & 7]).trimEnd();
}

function histogramLines({ min, max, percentiles, histogram }: AxisProfile): string[] {
  // A few very long rows would squeeze all the others into one bar, so they get the last to themselves.
  const top = max > 2 * percentiles.p99 ? percentiles.p99 : max;
  const step = Math.ceil((top - min + 1) / BARS);
  const bins = Array.from({ length: Math.ceil((top - min + 1) / step) }, (_, bin) => ({
    from: min + bin * step,
    to: Math.min(top, min + (bin + 1) * step - 1),
    count: 0,
  }));
  if (top < max) bins.push({ from: top + 1, to: max, count: 0 });
  for (const [length, count] of histogram) bins.find(({ to }) => length <= to)!.count += count;
  const most = Math.max(...bins.map(({ count }) => count));
  const rows = bins.map(({ from, to, count }) => [
    '',
    from === to ? grouped(from) : `${grouped(from)}-${grouped(to)}`,
    grouped(count),
    bar(count / most),
  ]);
  return table(rows, 'lrrl');
}

function remarks({
  nullLists,
  nullValues,
  emptyLists,
  nans,
  infinities,
  rounded,
}: ColumnProfile): string {
  const counts = {
    'null list': nullLists,
    'null value': nullValues,
    'empty list': emptyLists,
    NaN: nans,
    'infinite value': infinities,
    'rounded value': rounded,
  };
  return Object.entries(counts)
    .flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []))
    .join(', ');
}

function labelLines({ label, splits }: Profile): string[] {
  if (!label) return [];
  const { column, values } = label;
  const names = splits.length > 1 ? splits.map(({ name }) => name) : [];
  const rows = values
    .slice(0, MOST_LABELS)
    .map(({ value, rows: count, bySplit }) => [
      '',
      value.slice(0, LABEL_COLUMNS),
      ...[count, ...bySplit.slice(0, names.length)].map(grouped),
      bar(count / values[0]!.rows),
    ]);
  const more = values.length - rows.length;
  return [
    '',
    `Values of ${column}`,
    ...table([['', 'value', 'rows', ...names], ...rows], `llr${'r'.repeat(names.length)}l`),
    ...(more > 0 ? [`  and ${counted(more, 'rarer value')}. --json lists all.`] : []),
  ];
}

export function showProfile(profile: Profile): string[] {
  const { rows, skipped, splits, columns, groups, steps } = profile;
  const parts =
    splits.length > 1
      ? ` (${splits.map((split) => `${split.name} ${grouped(split.rows)}`).join(', ')})`
      : '';
  const lines = [
    `${counted(rows, 'row')}${parts}, ${counted(columns.length, 'column')}${skipped > 0 ? `; ${counted(skipped, 'row')} skipped` : ''}`,
    '',
    ...showSteps(steps),
    ...table(
      [
        ['column', 'dtype', 'shape', 'values'],
        ...columns.map((column) => [
          column.name,
          column.dtype,
          shapeText(column.shape),
          grouped(column.values),
          remarks(column),
        ]),
      ],
      'lllrl',
    ),
  ];
  for (const { name, shape, lengths } of columns) {
    const group = groups.find((members) => members.includes(name)) ?? [name];
    for (const [ordinal, axis] of lengths.entries()) {
      if (ordinal === 0 && group[0] !== name) continue;
      const { min, max, mean, percentiles } = axis;
      const of = ordinal === 0 && group.length > 1 ? `${group.join(', ')} (a group)` : name;
      const figures = Object.entries({ min, ...percentiles, max }).map(
        ([label, length]) => `${label} ${grouped(length)}`,
      );
      lines.push(
        '',
        `Lengths of ${of}${shape.length > 1 ? `, axis ${axis.axis}` : ''}${axis.jagged ? ' (jagged, counted by list)' : ''}`,
        `  ${figures.join(', ')}, mean ${mean.toFixed(1)}`,
        ...histogramLines(axis),
      );
    }
  }
  lines.push(...labelLines(profile));
  if (
    rows > 1 &&
    columns.some(({ shape }) => shape.length > 0) &&
    columns.every(({ lengths }) => lengths.length === 0)
  )
    lines.push(
      '',
      'No list varies in length. `hemline audit` tells whether they are already padded.',
    );
  return lines;
}

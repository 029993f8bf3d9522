// Makes a folder's loader.py from the template beside this file.
import { readFileSync } from 'node:fs';
import { isText } from '../columns/dtype.js';
import { installedPath } from '../installation.js';
import { paddedShape, raggedAxes, type PlannedColumn } from '../plan/types.js';
import type { Manifest } from './manifest.js';
import { maskAxes, type StoredTensor } from '../plan/storage.js';

type Literal =
  null | string | number | Literal[] | Map<Literal, Literal> | { [key: string]: Literal };

/** Python source for a value. A string is written in ASCII, and can never end its own quotes. */
function literal(value: Literal): string {
  if (value === null) return 'None';
  if (typeof value === 'number') return String(value);
  if (typeof value === 'string') {
    const escape = (character: string): string =>
      `\\U${character.codePointAt(0)!.toString(16).padStart(8, '0')}`;
    return `"${value.replace(/["\\]/g, '\\$&').replace(/[^ -~]/gu, escape)}"`;
  }
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(([key, item]) => `${literal(key)}: ${literal(item)}`).join(', ')}}`;
}

function block(open: string, items: readonly string[], close: string, indent = ''): string {
  return items.length === 0
    ? open + close
    : `${open}\n${items.map((item) => `${indent}    ${item},\n`).join('')}${indent}${close}`;
}

function describe({ name, key, dtype, encoding }: StoredTensor): Record<string, Literal> {
  return { name, key, dtype: isText(dtype) ? 'string' : dtype, encoding };
}

function featuresOf({ plan, storage }: Manifest, column: PlannedColumn, index: number): Literal[] {
  const { values, valid, padding } = storage.columns[index]!;
  const tensors = valid ? [values, valid] : [values];
  if (plan.strategy === 'ragged') {
    return tensors.map((tensor) => ({
      ...describe(tensor),
      shape: column.shape,
      shape_key: tensor.shapeKey ?? null,
      row_lengths: tensor.rowLengthKeys ?? [],
    }));
  }
  const shapes = plan.buckets.map((bucket) => paddedShape(column, bucket));
  const ints = (name: string, shapeOf: (shape: number[]) => number[]): Literal => ({
    ...describe({ name, key: name, dtype: 'int64', encoding: 'int64' }),
    shapes: shapes.map(shapeOf),
  });
  const ragged = raggedAxes(column).length;
  return [
    ...tensors.map((tensor) => ({ ...describe(tensor), shapes })),
    ...(padding ? [ints(padding.length, () => (ragged > 1 ? [ragged] : []))] : []),
    ...(padding?.rowLengths ?? []).map(({ name, axis }) =>
      ints(name, (shape) => shape.slice(0, axis)),
    ),
  ];
}

function masksOf({ storage }: Manifest, column: PlannedColumn, index: number): Literal[] {
  const { padding } = storage.columns[index]!;
  if (!padding) return [];
  return [
    {
      name: padding.mask,
      column: column.name,
      length: padding.length,
      axes: maskAxes(column),
      ragged: raggedAxes(column),
      row_lengths: new Map(padding.rowLengths.map(({ axis, name }) => [axis, name])),
    },
  ];
}

function specOf(manifest: Manifest): string {
  const { plan, shards, storage, compression } = manifest;
  const splits = plan.splits.map(({ name: split }) => {
    const own = shards.filter((shard) => shard.split === split);
    const rows = own.map(
      ({ name, bucket, records, bytes }) => `(${literal(name)}, ${bucket}, ${records}, ${bytes})`,
    );
    return `${literal(split)}: ${block('[', rows, ']', '    ')}`;
  });
  const each = (describeColumn: typeof featuresOf): string =>
    block(
      '[',
      plan.columns.flatMap((column, index) => describeColumn(manifest, column, index)).map(literal),
      ']',
    );
  const padded = plan.strategy !== 'ragged';
  return [
    `COMPRESSION = ${literal(compression === 'none' ? '' : compression.toUpperCase())}`,
    `SAMPLE_WEIGHT = ${literal(storage.sampleWeight)}`,
    ...(padded ? [`PAD_SIDE = ${literal(plan.padSide)}`] : []),
    `WIDTHS: list[int] = ${literal(plan.widths)}`,
    `BUCKETS = ${plan.buckets.length}`,
    '# By split: the name, bucket, records and bytes of each shard.',
    `SHARDS: dict[str, list[tuple[str, int, int, int]]] = ${block('{', splits, '}')}`,
    padded ? '# What a record holds, with its shape in each bucket.' : '# What a record holds.',
    `FEATURES: list[dict[str, Any]] = ${each(featuresOf)}`,
    ...(padded ? [`MASKS: list[dict[str, Any]] = ${each(masksOf)}`] : []),
    '',
  ].join('\n');
}

export function loaderSource(manifest: Manifest): string {
  const [kept, unused] =
    manifest.plan.strategy === 'ragged' ? ['ragged', 'padded'] : ['padded', 'ragged'];
  const section = (name: string): RegExp =>
    new RegExp(`^# <${name}>\\n([^]*?)^# </${name}>\\n`, 'm');
  const template = readFileSync(installedPath('app/write/loader.py'), 'utf8')
    .replace(section(unused), '')
    .replace(section(kept), '$1')
    .replace(/\n+_parse = .*\n$/, '\n')
    .replace(`_parse_${kept}`, '_parse')
    .replace('import math\n', kept === 'ragged' ? '$&' : '');
  // The user's text goes in last, so that nothing above can act on it.
  return template.replace(section('spec'), () => specOf(manifest));
}

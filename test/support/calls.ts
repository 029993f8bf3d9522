import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readManifest } from '../../app/folder/read-manifest.js';
import {
  convert,
  exportPlan,
  head,
  profile,
  verify,
  type Converted,
  type Settings,
} from '../../app/index.js';
import { elementSpec, firstSplit, loadCall } from '../../app/plan/element-spec.js';
import { cellJson } from '../../app/values/cell.js';
import { CLI } from '../environment.js';
import { folderOf } from './files.js';

export async function rowsOf(
  sources: string | string[],
  settings: Settings & { padded?: boolean } = {},
) {
  return (await head({ sources, rows: 1e7, ...settings })).map((row) => Object.fromEntries(row));
}

/** Each column as "dtype shape". */
export async function schemaOf(sources: string | string[], settings: Settings = {}) {
  const { columns } = await profile({ sources, ...settings });
  return Object.fromEntries(
    columns.map(({ name, dtype, shape }) => [name, `${dtype} ${JSON.stringify(shape)}`]),
  );
}

export function newOutput(): string {
  return path.join(folderOf(), 'out');
}

/** Verifies a folder, and leaves it with its rows and specs for test/tensorflow/test_written.py to read. */
export async function submit(output: string): Promise<void> {
  await verify(output, { againstSource: true });
  if (!process.env.HEMLINE_WRITTEN) return;
  const { plan, compression, shards } = await readManifest(output);
  // Many tests write the same shards and loader, which TensorFlow needs to read only once.
  const name = [...shards.map((shard) => shard.name), 'loader.py']
    .reduce(
      (hash, file) => hash.update(readFileSync(path.join(output, file))),
      createHash('sha256'),
    )
    .digest('hex');
  const copy = path.join(process.env.HEMLINE_WRITTEN, name);
  if (mkdirSync(copy, { recursive: true }) === undefined) return;
  cpSync(output, copy, { recursive: true });
  if (compression === 'none') await exportPlan('torch', copy);
  const loads = [
    { batchSize: 3, remainder: 'keep' },
    { batchSize: 2, remainder: 'fill', bucket: plan.buckets.length - 1 },
  ] as const;
  const specs = loads.map((load) => [loadCall(firstSplit(plan), load), elementSpec(plan, load)]);
  writeFileSync(`${copy}.specs`, JSON.stringify(specs));
  const rows = await head({ sources: output, rows: 1e7, padded: true });
  writeFileSync(`${copy}.jsonl`, rows.map((row) => `${cellJson([...row.values()])}\n`).join(''));
}

export async function converted(
  sources: string | string[],
  settings: Settings = {},
): Promise<Converted> {
  const result = await convert({ sources, output: newOutput(), engine: 'native', ...settings });
  await submit(result.output);
  return result;
}

/** The rows of a new output, with their padding. */
export async function paddedRows(sources: string | string[], settings: Settings = {}) {
  return rowsOf((await converted(sources, settings)).output, { padded: true });
}

export function shardBytes({
  output,
  shards,
}: Pick<Converted, 'output' | 'shards'>): [string, string][] {
  return shards.map(({ name }) => [name, readFileSync(path.join(output, name), 'base64')]);
}

export function hemline(args: string[], env: Record<string, string> = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
  return { status, stdout, stderr };
}

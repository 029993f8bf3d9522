import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import {
  convert,
  merge,
  run,
  runPart,
  verify,
  type Converted,
  type Settings,
} from '../../app/index.js';
import { newOutput } from './calls.js';
import { folderOf } from './files.js';

/** The pipeline of an output, which has pinned all its choices. */
export async function pinned(sources: string | string[], settings: Settings = {}): Promise<string> {
  const { output } = await convert({ sources, output: newOutput(), engine: 'native', ...settings });
  return path.join(output, 'pipeline.yaml');
}

/** The folders of all the parts. */
export async function runParts(pipeline: string, count: number, changes: Settings = {}) {
  const [parent, folders] = [folderOf(), [] as string[]];
  for (let index = 0; index < count; index++) {
    const output = path.join(parent, String(index));
    folders.push((await runPart(pipeline, { index, count }, { ...changes, output })).output);
  }
  return folders;
}

/** By split and bucket, all the records end to end. */
function streamsOf({ output, shards }: Converted): Record<string, string> {
  const streams: Record<string, string> = {};
  for (const { name, split, bucket } of shards)
    streams[`${split} ${bucket}`] =
      (streams[`${split} ${bucket}`] ?? '') + readFileSync(path.join(output, name), 'hex');
  return streams;
}

/** All that does not depend on how the rows fall into packs. */
function accountOf({
  plan,
  ledger,
  schema,
  storage,
  steps,
  transforms,
  unpadded,
  sources,
  skippedRows,
}: Converted) {
  const same = { schema, storage, steps, transforms, unpadded, sources };
  const skipped = skippedRows.map(({ place }) => place).toSorted();
  // Classes that lose alike stand in the order of the rows, which parts by key do not keep.
  const losses = plan.losses?.classes.toSorted((a, b) => a.label.localeCompare(b.label));
  if (!plan.packing) return { ...same, skipped, plan: { ...plan, losses }, ledger };
  return {
    ...same,
    skipped,
    ledger: {
      ...ledger,
      records: 0,
      columns: ledger.columns.map((own) => ({ ...own, padding: 0 })),
    },
    plan: [plan.draws, losses, plan.packing.sequences, plan.splits.map(({ rows }) => rows)],
  };
}

/** Runs a pipeline at once and in parts, and checks that the two folders hold the same. */
export async function checkParts(pipeline: string, count: number, changes: Settings = {}) {
  const single = await run(pipeline, { ...changes, output: newOutput() });
  const merged = await merge(await runParts(pipeline, count, changes), { output: newOutput() });
  expect(accountOf(merged)).toEqual(accountOf(single));
  // This pairs each row of one run over the sources with a sequence in the merged shards.
  await verify(merged.output, { againstSource: true });
  if (!merged.plan.shuffle && !merged.merged!.isByKey)
    expect(streamsOf(merged)).toEqual(streamsOf(single));
  return merged;
}

// Puts the parts' shards into one folder, and describes that as one run would have.
import { statSync } from 'node:fs';
import { copyFile, link, open } from 'node:fs/promises';
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import { listed } from '../../base/wording.js';
import { MOST_LISTED_SKIPS } from '../../columns/dataset.js';
import { parseConfig } from '../../config/schema.js';
import type { Manifest, Shard, Unpadded } from '../../folder/manifest.js';
import { overBudget } from '../../plan/losses.js';
import { allDropped } from '../../plan/plan.js';
import type { Job } from '../../system/job.js';
import { shardName } from '../../write/shard-set.js';
import { relativeTo, stepsInManifest, type Description } from '../describe-folder.js';
import type { PinnedSteps } from '../pin-steps.js';
import { withPaths } from '../pipeline-paths.js';
import { mergeLedgers, mergePlans } from './merged-plan.js';
import { damagedPart, readDescription, type PartFolder } from './part-folder.js';
import { addUpBy } from './sums.js';

function noRecords(parts: readonly PartFolder[]): DataError {
  const tallies = parts.map(({ tally }) => tally);
  if (tallies.some(({ layout }) => layout)) return allDropped(mergeLedgers(tallies));
  const [bad] = tallies.flatMap(({ skippedRows }) => skippedRows);
  return new DataError(
    `No part has any rows. ${bad ? `${bad.place}: ${bad.problem}` : 'Check the sources, and the steps that remove rows.'}`,
  );
}

/** A part's own notices are of just its rows, so they say which parts they are from. */
function noticesOf(parts: readonly PartFolder[]): string[] {
  const givers = new Map<string, string[]>();
  for (const { notices, part } of parts)
    for (const text of notices.own)
      givers.set(text, [...(givers.get(text) ?? []), `${part.index}`]);
  const place = (indices: string[]): string => {
    if (indices.length === 1) return `part ${indices[0]}`;
    return indices.length === parts.length ? 'each part' : `each of parts ${listed(indices)}`;
  };
  const holdsForAll = (text: string, indices: string[]): boolean =>
    indices.length === parts.length && (parts.length === 1 || !/(^| )\d/.test(text));
  return [
    ...parts[0]!.notices.common,
    ...[...givers].map(([text, own]) =>
      holdsForAll(text, own) ? text : `In ${place(own)}: ${text}`,
    ),
  ];
}

function noticesOfOrder({ packing, shuffle }: Manifest['plan'], parts: number): string[] {
  if (parts === 1 || !shuffle) return [];
  return [
    `Each part was ${packing ? 'packed and ' : ''}shuffled by itself, so the rows are those of one run, in ${packing ? 'other packs' : 'another order'}. A shard holds rows of one part only, so load with shuffle=True, which mixes the shards.`,
  ];
}

/** A column's padding has one value only if it has the same in every part that has some. */
function mergeUnpadded(parts: readonly PartFolder[]): Unpadded[] {
  const all = parts.flatMap(({ tally }) => tally.unpadded);
  return addUpBy(all, 'column').map((sum) => {
    const own = all.filter(({ column, cells }) => column === sum.column && cells > 0);
    return own.every(({ value }) => value === sum.value) ? sum : { ...sum, value: undefined };
  });
}

/** It throws where the job as a whole has no records, or breaks a budget. The shards are left to add. */
export async function describeMerged(
  parts: readonly PartFolder[],
  output: string,
  job: Job,
): Promise<Description> {
  const written = parts.filter(({ layout }) => layout);
  if (written.length === 0) throw noRecords(parts);
  const { manifest, settings: absolute } = await readDescription(written[0]!);
  const relative = relativeTo(output);
  const settings = await withPaths(absolute, relative);
  const config = parseConfig(settings);
  const tallies = parts.map(({ tally }) => tally);
  const whole = mergePlans(manifest.plan, tallies, config);
  const breaches = overBudget(whole, config);
  if (breaches.length > 0) throw new DataError(breaches.join(' '));
  const { ledger, notices, ...plan } = whole;
  for (const notice of [...noticesOf(parts), ...notices, ...noticesOfOrder(plan, written.length)])
    job.notice(notice);
  const { steps = [], transform = new Map() } = settings as Partial<PinnedSteps>;
  // A part sees labels to ignore only where its own rows have some.
  const marks = (name: string): object =>
    written.some(({ ignoredLabels }) => ignoredLabels.includes(name)) ? { marks: 'ignored' } : {};
  return {
    settings,
    manifest: {
      ...manifest,
      sources: manifest.sources.map((own) => ({ ...own, path: relative(own.path) })),
      schema: manifest.schema.map((column) => ({ ...column, ...marks(column.name) })),
      ...stepsInManifest({ steps, transform }),
      ...(manifest.unpadded && { unpadded: mergeUnpadded(parts) }),
      plan,
      shards: [],
      ledger,
      skippedRows: tallies.flatMap((own) => own.skippedRows).slice(0, MOST_LISTED_SKIPS),
      notices: job.notices,
      merged: { parts: parts.length, isByKey: parts[0]!.isByKey },
    },
  };
}

/** A hard link takes no time and no space, where the file system has them. */
async function placeShard(from: string, to: string, { bytes }: Shard): Promise<void> {
  const size = statSync(from, { throwIfNoEntry: false })?.size;
  if (size !== bytes)
    throw damagedPart(from, size === undefined ? 'it is missing' : 'its size has changed');
  await link(from, to).catch(async () => {
    await copyFile(from, to);
    const copy = await open(to, 'r+');
    await copy.sync().finally(() => copy.close());
  });
}

/** The shards of each split come by bucket, as in any folder, and then by part. */
export async function gatherShards(
  staging: string,
  parts: readonly PartFolder[],
  { name, plan }: Manifest,
  job: Job,
): Promise<Shard[]> {
  const all = parts.flatMap(({ folder, shards }) => shards.map((shard) => ({ folder, shard })));
  const gathered: Shard[] = [];
  let done = 0;
  for (const { name: split } of plan.splits) {
    const own = all
      .filter(({ shard }) => shard.split === split)
      .toSorted((a, b) => a.shard.bucket - b.shard.bucket);
    for (const [number, { folder, shard }] of own.entries()) {
      const final = shardName(name, split, number, own.length);
      await placeShard(path.join(folder, shard.name), path.join(staging, final), shard);
      gathered.push({ ...shard, name: final });
      done += shard.records;
      job.progress({ phase: 'write', done, total: plan.records, unit: 'records' });
    }
  }
  return gathered;
}

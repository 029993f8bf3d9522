// Writes an output folder's shards, and gives the manifest and the pipeline that describe them.
import { statSync } from 'node:fs';
import { TRAINING_SPLIT } from '../base/conventions.js';
import { quoted } from '../base/wording.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { splitShares, type Config, type Settings } from '../config/schema.js';
import { formatOf, type Manifest } from '../folder/manifest.js';
import { planStorage } from '../plan/storage.js';
import { namesTellSplits } from '../sources/files/split-names.js';
import type { SplitFile } from '../sources/files/splits.js';
import type { Examples } from '../steps/applied.js';
import { packageInfo } from '../system/installation.js';
import type { Job } from '../system/job.js';
import { inputPath } from '../system/local-path.js';
import type { OnePass } from '../write/one-pass.js';
import { checkWritten, progressOf, writeShards, type WriteJob } from '../write/shards.js';
import { tfdsNotices } from '../write/tfds.js';
import { stepsInManifest, type Description } from './describe-folder.js';
import { pinSettings } from './pin.js';

export function renamingNotice(wanted: string, given: string): string {
  return `${quoted(wanted)} is a column of the source, so what Hemline derives under that name is ${quoted(given)}.`;
}

/** The files by name, so that the job can be repeated whatever else comes into their folders. */
function fileSettings(
  files: readonly SplitFile[],
  config: Config,
  relative: (file: string) => string,
): Settings {
  const split = new Map<string, number | string[]>(splitShares(config));
  const sources: string[] = [];
  for (const file of files) {
    // The keys in a file tell its splits again when it is next read.
    if (file.keys || (file.split === TRAINING_SPLIT && !file.placed)) {
      if (!file.keys || !sources.includes(file.path)) sources.push(file.path);
      continue;
    }
    if (!split.has(file.split)) split.set(file.split, []);
    (split.get(file.split) as string[]).push(relative(file.path));
  }
  const mayHoldSplits =
    !config.splitByName && sources.some((file) => /\.(json|npz|gz)$/i.test(file));
  const named = [
    ...config.sources,
    ...[...config.split.values()].flat().filter((part) => typeof part === 'string'),
  ];
  const isFile = (place: string): boolean =>
    statSync(place, { throwIfNoEntry: false })?.isFile() ?? false;
  const places = [...config.foundIn, ...named.map(inputPath).filter((place) => !isFile(place))];
  return {
    sources: sources.map(relative),
    split: split.size > 0 ? split : undefined,
    splitByName: namesTellSplits(sources, config.edition) || mayHoldSplits ? false : undefined,
    foundIn: places.length > 0 ? places.map(relative) : undefined,
    output: '.',
  };
}

function marksOf(info: ColumnInfo): Manifest['schema'][number]['marks'] {
  if (info.marksScored) return 'scored';
  // The positions are marked too, and are the ones that count from their pad value.
  if (info.marksSegments && !info.sharesPadValue) return 'segments';
  return info.hasIgnoredLabels ? 'ignored' : undefined;
}

export interface OutputJob extends Pick<
  WriteJob,
  'plan' | 'patterns' | 'engine' | 'config' | 'name'
> {
  dataset: Examples;
  job: Job;
  /** Gives a file's path as the folder is to hold it. */
  relative: (file: string) => string;
  onePass?: OnePass;
  /** Called once the shards are written. Its notices still get into the manifest. */
  beforeDescribing?: () => Promise<void>;
}

export async function fillFolder(
  staging: string,
  files: readonly SplitFile[],
  work: OutputJob,
): Promise<Description> {
  const { dataset, plan, engine, config, name, job, relative } = work;
  const storage = planStorage(plan, (wanted, given) => {
    job.notice(renamingNotice(wanted, given));
  });
  for (const notice of tfdsNotices(config.compression, storage)) job.notice(notice);

  const written = await ((await work.onePass?.finish(plan, job)) ??
    writeShards(staging, {
      ...work,
      batches: dataset.batches(),
      storage,
      threads: job.threads,
      onProgress: progressOf(plan, job),
    }));
  checkWritten(written, plan, storage, dataset.columns, job);
  await work.beforeDescribing?.();
  const { shards } = written;
  const { ledger, notices: _, ...planned } = plan;
  const { applied } = dataset;
  const pinning = applied && (await import('./pin-steps.js'));
  const pinned = pinning?.pinSteps(applied!, relative);
  const stepColumns = pinning?.describeStepColumns(applied!);
  const manifest: Manifest = {
    format: formatOf(storage),
    hemline: packageInfo.version,
    name,
    engine: {
      name: engine.name,
      device: engine.device,
      ...(applied?.tensors && { tensors: applied.tensors }),
      ...(applied?.resizer && { images: applied.resizer }),
      ...(applied?.melEngine && { logMel: applied.melEngine }),
      nativeColumns: dataset.columns.flatMap((column, index) => {
        const reason = engine.refusal(column, plan.columns[index]!.padValue);
        return reason === undefined ? [] : { name: column.name, reason };
      }),
    },
    compression: config.compression,
    sources: files.map((file) => ({
      path: relative(file.path),
      split: file.split,
      bytes: file.sizeBytes,
    })),
    schema: plan.columns.map(({ name: column, dtype, shape, jagged }, index) => {
      const { timeUnit, classNames, sampleRate, features } = dataset.columns[index]!;
      const marks = marksOf(dataset.columns[index]!);
      return {
        name: column,
        dtype,
        shape,
        jagged,
        ...(timeUnit && { timeUnit }),
        ...(classNames && { classNames }),
        ...(sampleRate && { sampleRate }),
        ...(features && { features }),
        ...(marks && { marks }),
      };
    }),
    ...(pinned && stepsInManifest(pinned)),
    ...(stepColumns && { stepColumns }),
    ...(dataset.inherited && { inherited: dataset.inherited }),
    ...(pinned?.unpadded.length && { unpadded: pinned.unpadded }),
    storage,
    plan: planned,
    shards,
    ledger,
    skippedRows: dataset.skippedRows,
    notices: job.notices,
  };
  const settings = {
    ...fileSettings(files, config, relative),
    name,
    ...pinSettings(plan, dataset, config, pinned),
    format: config.format ?? files.find((file) => file.format)?.format,
  };
  return { manifest, settings };
}

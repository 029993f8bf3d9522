// Fills an output folder: its shards, and the files that describe them.
import { statSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { TRAINING_SPLIT } from '../base/conventions.js';
import { quoted } from '../base/wording.js';
import type { ColumnInfo } from '../columns/dataset.js';
import { splitShares, type Config, type Settings } from '../config/schema.js';
import { encodeSettings } from '../config/yaml.js';
import { realTarget } from '../folder/destination.js';
import { checksumOfText } from '../folder/edits.js';
import {
  formatOf,
  LOADER_FILE,
  MANIFEST_FILE,
  PIPELINE_FILE,
  SCHEMA_FILE,
  type Manifest,
} from '../folder/manifest.js';
import { planStorage } from '../plan/storage.js';
import { namesTellSplits } from '../sources/files/split-names.js';
import type { SplitFile } from '../sources/files/splits.js';
import type { Examples } from '../steps/applied.js';
import { installedPath, packageInfo } from '../system/installation.js';
import type { Job } from '../system/job.js';
import { inputPath } from '../system/local-path.js';
import { loaderSource } from '../write/loader.js';
import type { OnePass } from '../write/one-pass.js';
import { checkWritten, progressOf, writeShards, type WriteJob } from '../write/shards.js';
import { tfdsFiles, tfdsNotices } from '../write/tfds.js';
import { pinSettings } from './pin.js';

/** A pipeline's first line, by which an editor finds the schema. */
export const SCHEMA_COMMENT = `# yaml-language-server: $schema=${SCHEMA_FILE}\n`;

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

/** `learned` says what a later run should do, which is the pipeline's business alone. */
function withoutMark<Own>(settings: Own): Own {
  if (typeof settings !== 'object' || settings === null || !('learned' in settings))
    return settings;
  const { learned: _, ...rest } = settings;
  return rest as Own;
}

/** JSON has no Maps, and no integers beyond 2^53, which become text. */
function stepInManifest(step: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(step).map(([kind, value]) => [
    kind,
    value instanceof Map ? value : withoutMark(value),
  ]);
  const text = JSON.stringify(Object.fromEntries(entries), (_, item: unknown) => {
    if (typeof item === 'bigint') return String(item);
    return item instanceof Map ? Object.fromEntries(item as Map<string, unknown>) : item;
  });
  return JSON.parse(text) as Record<string, unknown>;
}

function marksOf(info: ColumnInfo): Manifest['schema'][number]['marks'] {
  if (info.marksScored) return 'scored';
  // The positions are marked too, and are the ones that count from their pad value.
  if (info.marksSegments && !info.sharesPadValue) return 'segments';
  return info.hasIgnoredLabels ? 'ignored' : undefined;
}

/** Indented JSON in which a list of numbers takes one line. */
function manifestText(manifest: Manifest): string {
  const indented = JSON.stringify(manifest, undefined, 2);
  return `${indented.replace(/\[\n(?: +(?:\d+|null),?\n)+ +\]/g, (list) => list.replace(/\s/g, '').replaceAll(',', ', '))}\n`;
}

export interface OutputJob extends Pick<
  WriteJob,
  'plan' | 'patterns' | 'engine' | 'config' | 'name'
> {
  dataset: Examples;
  job: Job;
  /** Where the folder will stand, which the paths in it are relative to. */
  destination: string;
  onePass?: OnePass;
  /** Called once the shards are written. Its notices still get into the manifest. */
  beforeDescribing?: () => Promise<void>;
}

export async function fillFolder(
  staging: string,
  files: readonly SplitFile[],
  work: OutputJob,
): Promise<Manifest> {
  const { dataset, plan, engine, config, name, job } = work;
  const storage = planStorage(plan, (wanted, given) => {
    job.notice(renamingNotice(wanted, given));
  });
  for (const notice of tfdsNotices(config.compression, storage)) job.notice(notice);
  const target = realTarget(work.destination);
  // A file and its folder keep their names even if they are links, as labels are made of those.
  const relative = (file: string): string => {
    const above = path.resolve(file, '../..');
    const real = path.join(realTarget(above), path.relative(above, file));
    return path.relative(target, real).replaceAll(path.sep, '/');
  };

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
    ...(pinned?.steps.length && { steps: pinned.steps.map(stepInManifest) }),
    ...(pinned?.transform.size && {
      transforms: [...pinned.transform].map(([column, steps]) => ({
        column,
        steps: steps.map(withoutMark),
      })),
    }),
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
  const editable = {
    [PIPELINE_FILE]: SCHEMA_COMMENT + encodeSettings(settings),
    [LOADER_FILE]: loaderSource(manifest),
  };
  manifest.checksums = Object.fromEntries(
    Object.entries(editable).map(([file, text]) => [file, checksumOfText(text)]),
  );
  const texts = {
    [MANIFEST_FILE]: manifestText(manifest),
    ...editable,
    [SCHEMA_FILE]: await readFile(installedPath('dist', SCHEMA_FILE), 'utf8'),
    ...tfdsFiles(manifest),
  };
  await Promise.all(
    Object.entries(texts).map(([file, text]) =>
      writeFile(path.join(staging, file), text, { flush: true }),
    ),
  );
  return manifest;
}

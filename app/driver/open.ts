// A job's rows: read from its files, and then taken through its steps.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { isMaskOrLengthName } from '../audit/evidence.js';
import { counted } from '../base/wording.js';
import type { Dataset } from '../columns/dataset.js';
import { isSelected } from '../columns/names.js';
import { narrow } from '../columns/narrow.js';
import { changesRows, skipsUnevenRows, type Config } from '../config/schema.js';
import { AUDIO_HEAD_BYTES, audioFormat } from '../media/audio-format.js';
import { annotationFormatOf } from '../sources/images/annotation-files.js';
import { mediumOfFile } from '../sources/media/media.js';
import { readDataset } from '../sources/read.js';
import type { SourceFile } from '../sources/source.js';
import type { Examples } from '../steps/applied.js';
import { unevenRowCheck } from '../steps/runner/uneven-rows.js';
import { Job } from '../system/job.js';
import { inheritedBy } from './inherited.js';
import { checkLeftOutNames } from './left-out-names.js';
import { readTable } from '../sources/read-table.js';
import { NO_EFFECTS, readingConfig, type MediaSources } from './reading-config.js';
import { readingKeyOf, type OpenNeeds } from './row-cache.js';
import { timeNotices } from './time-notices.js';

const NOTICED_SKIPS = 5;

export async function mediaOf(files: readonly SourceFile[], config: Config): Promise<MediaSources> {
  if (files.some((file) => annotationFormatOf(file, config)))
    return { medium: 'image', areAnnotated: true };
  const named = files.find((file) => mediumOfFile(file, config));
  if (named) return { medium: mediumOfFile(named, config) };
  const head = await buffer(createReadStream(files[0]!.path, { end: AUDIO_HEAD_BYTES }));
  return { medium: audioFormat(head) && 'audio' };
}

function noticeSkips({ skipped, skippedRows }: Dataset, job: Job): void {
  const notice = (text: string): void => job.notice({ text, rows: { kind: 'skipped' } });
  for (const { place, problem } of skippedRows.slice(0, NOTICED_SKIPS))
    notice(`Skipped ${place}: ${problem}`);
  if (skipped > NOTICED_SKIPS)
    notice(
      `Skipped ${counted(skipped, 'row')} in all. They are listed in manifest.json, and by \`hemline profile --json\`.`,
    );
}

/** The code of the steps is loaded only for a job that has some, which keeps start-up short. */
function loadSteps(): Promise<typeof import('./open-with-steps.js')> {
  return import('./open-with-steps.js');
}

/** It also checks the steps' settings, so a job that calls it first fails before it reads. */
export async function usesTensors(config: Config): Promise<boolean> {
  return changesRows(config) && (await loadSteps()).usesTensors(config);
}

/** The masks and lengths that `columns` leaves out. Without them, padding could only be guessed by its value. */
export async function leftOutMasksAndLengths(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
): Promise<string[]> {
  if (!config.columns) return [];
  const effects = changesRows(config) ? (await loadSteps()).effectsOf(config) : NO_EFFECTS;
  const reading = readingConfig(config, effects);
  const first = await readDataset(
    files,
    reading,
    job.trial(),
    { values: false, rows: 1, keepsDigits: config.steps.length > 0 },
    readTable,
  );
  first.close();
  return first.leftOut.filter(isMaskOrLengthName);
}

async function openAsRead(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  { cache, ...needs }: OpenNeeds,
): Promise<Examples> {
  const reading = readingConfig(config, NO_EFFECTS);
  const auxiliary = reading.columns?.filter((name) => !isSelected(name, config.columns)) ?? [];
  const sink = auxiliary.length === 0 ? needs.sink : undefined;
  const read = (): Promise<Examples> =>
    readDataset(files, reading, job, { ...needs, sink }, readTable);
  const dataset = await (cache?.rows(0, readingKeyOf(files, reading), job, read) ?? read());
  if (auxiliary.length === 0) return dataset;
  return {
    ...narrow(dataset, config.columns),
    leftOut: [...new Set([...dataset.leftOut, ...auxiliary])],
  };
}

/** The rows as they are read, or undefined if some must be skipped as uneven, which the runner does. */
async function openEvenRows(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  needs: OpenNeeds,
): Promise<Examples | undefined> {
  const dataset = await openAsRead(files, config, job, needs);
  if (!skipsUnevenRows(config) || !unevenRowCheck(dataset, config)) return dataset;
  dataset.close();
  needs.sink?.forget();
  return undefined;
}

/** The caller closes the data set. */
export async function openDataset(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  needs: OpenNeeds,
): Promise<Examples> {
  const media = await mediaOf(files, config);
  const inherited = await inheritedBy(files, config, job);
  const extra = config.unpad ? await leftOutMasksAndLengths(files, config, job) : [];
  const asRead =
    media.medium || changesRows(config) ? undefined : await openEvenRows(files, config, job, needs);
  const dataset =
    asRead ??
    (await (await loadSteps()).openWithSteps({ files, config, media, extra }, job, needs));
  if (needs.view) return dataset;
  try {
    if (needs.rows === undefined) checkLeftOutNames(dataset, config);
  } catch (error) {
    dataset.close();
    throw error;
  }
  noticeSkips(dataset, job);
  if (needs.rows === undefined)
    for (const notice of timeNotices(dataset, config)) job.notice(notice);
  return { ...dataset, inherited };
}

/** Reads the files, hands the data set to `use`, and frees it afterwards. */
export async function withDataset<Result>(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  needs: OpenNeeds,
  use: (dataset: Examples) => Result | Promise<Result>,
): Promise<Result> {
  const dataset = await openDataset(files, config, job, needs);
  try {
    return await use(dataset);
  } finally {
    dataset.close();
  }
}

// One reading of a window's sources, kept until its settings or its files change.
import { HemlineError, UsageError } from '../base/errors.js';
import type { Dataset, OpenDataset } from '../columns/dataset.js';
import { isSelected, isWithin } from '../columns/names.js';
import type { Notice } from '../config/advice.js';
import { pathsOf, readingKey, readingSettings, type Draft } from '../config/draft.js';
import { fingerprint } from '../config/forms.js';
import { parseConfig, skipsUnevenRows, type Config } from '../config/schema.js';
import { mediaOf, openDataset, withDataset } from '../driver/open.js';
import { stampOfSteps } from '../driver/open-with-steps.js';
import { stampOf, type RowCache } from '../driver/row-cache.js';
import { findFiles } from '../sources/files/splits.js';
import { readHistogram } from '../sources/histogram-file.js';
import type { SourceFile } from '../sources/source.js';
import type { Examples } from '../steps/applied.js';
import { compileSteps } from '../steps/compile.js';
import { labelOf, stepNamedIn } from '../steps/errors.js';
import { image } from '../steps/images/image.js';
import type { Step } from '../steps/kind.js';
import { Job, type Progress } from '../system/job.js';
import { explained } from '../system/os-errors.js';
import type { Overview, Update } from './api.js';
import { noticePadding, overviewOf } from './overview.js';
import { sampleRowsOf } from './sample.js';

export interface Rows {
  dataset: Examples;
  overview: Overview;
  /** The notices from reading the rows, without those from finding the files. */
  notices: Notice[];
  stamp: string;
}

/** Of all the rows, and of the sample that comes before them. */
export type Caches = Record<'whole' | 'sample', RowCache>;

const PROGRESS_MS = 100;
const OVERVIEW_MS = 300;
/**
 * An overview takes a pass over all the rows so far, so the next one waits at least this many times
 * as long as the last one took.
 */
const OVERVIEW_WAIT_FACTOR = 8;

/** Changes when any of the sources does, or a file that a step reads. */
export function stampOfJob(files: readonly SourceFile[], config: Config): string {
  return stampOf(files) + stampOfSteps(compileSteps(config));
}

export function filesOf(draft: Draft, job = new Job()): Promise<SourceFile[]> {
  return findFiles(parseConfig(readingSettings(draft)), job);
}

/** The settings that the rows depend on. The layout's may contradict each other meanwhile. */
export function configOfRows(draft: Draft): Config {
  const { columns, length, maxRowsLost, threads } = draft;
  return { ...parseConfig({ ...readingSettings(draft), columns, maxRowsLost, threads }), length };
}

/** Undefined where there is no need of one, or the steps cannot do with so few rows. */
async function sampleOverview(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  cache: RowCache,
): Promise<Overview | undefined> {
  const sampleRows = await sampleRowsOf(files, config);
  if (sampleRows === undefined) return undefined;
  try {
    return await withDataset(
      files,
      config,
      job.trial(),
      { values: true, cache, sampleRows },
      (rows) => ({
        ...overviewOf(rows, files, []),
        sampleRows: rows.applied!.steps[0]!.ledger.rowsIn,
      }),
    );
  } catch (error) {
    // A real fault is for the whole run to report.
    if (error instanceof HemlineError) return undefined;
    throw error;
  }
}

async function histogramRows(files: readonly SourceFile[]): Promise<OpenDataset> {
  if (files.length > 1) {
    throw new UsageError('A histogram is one file of length,count. Open just that file.');
  }
  return {
    ...(await readHistogram(files[0]!.path)),
    skippedRows: [],
    leftOut: [],
    batches: () => [],
    batchAt: () => {
      throw new Error('A histogram has no rows');
    },
    close: () => undefined,
  };
}

async function decodesImages(files: readonly SourceFile[], config: Config): Promise<boolean> {
  return (
    compileSteps(config).some(({ kind }) => kind === image) ||
    (await mediaOf(files, config)).medium === 'image'
  );
}

export class Reading {
  readonly done: Promise<Rows>;
  onUpdate?: (update: Update<'read'>) => void;
  readonly #draft: Draft;
  readonly #stop = new AbortController();
  /** The step that is running, or whose files are being looked for. */
  #step?: Step;

  /** `isEdit` says that the window has an earlier result of the same files to show meanwhile. */
  constructor(draft: Draft, caches: Caches, isEdit: boolean) {
    this.#draft = draft;
    this.done = explained(() => this.#read(caches, isEdit)).catch((error: unknown) => {
      if (error instanceof HemlineError)
        error.step =
          stepNamedIn(error.message) ??
          (this.#step?.from === 'steps' ? this.#step.index : undefined);
      throw error;
    });
  }

  hasFilesOf(draft: Draft): boolean {
    return fingerprint(pathsOf(draft)) === fingerprint(pathsOf(this.#draft));
  }

  /** Whether `draft` would read the same rows, with the same columns or fewer. */
  mayServe(draft: Draft): boolean {
    const own = this.#draft.columns;
    const fewer = draft.columns?.every((name) => isSelected(name, own)) ?? own === undefined;
    // What a step makes may depend on another column, such as a sample rate or tags.
    return (
      (draft.steps.length + draft.transform.size > 0 || skipsUnevenRows(draft)
        ? this.hasColumnsOf(draft)
        : fewer) && readingKey(draft) === readingKey(this.#draft)
    );
  }

  hasColumnsOf({ columns }: Pick<Draft, 'columns'>): boolean {
    return fingerprint(columns) === fingerprint(this.#draft.columns);
  }

  /** Completes `mayServe` with the checks that need the rows to have been read. */
  serves({ columns, skipped }: Dataset, draft: Draft): boolean {
    if (draft.steps.length > 0) return true;
    const exists = (parent: string): boolean => columns.some(({ name }) => isWithin(name, parent));
    const sameRanks = columns.every(
      ({ name, rank, eitherRank }) => !eitherRank || draft.length.named.has(name) === (rank === 1),
    );
    // A row may have been skipped for a column that is now left out.
    return (
      sameRanks && (this.hasColumnsOf(draft) || (skipped === 0 && draft.columns!.every(exists)))
    );
  }

  /** Stops reading, and frees the rows once the `users` promise has settled. */
  async close(users?: Promise<unknown>): Promise<void> {
    this.#stop.abort();
    const [rows] = await Promise.allSettled([this.done, users]);
    if (rows.status === 'fulfilled') rows.value.dataset.close();
  }

  async #read({ whole: cache, sample: sampleCache }: Caches, isEdit: boolean): Promise<Rows> {
    const draft = this.#draft;
    const { threads } = draft;
    const config = configOfRows(draft);
    const finding = new Job();
    const files = await filesOf(draft, finding);
    for (const step of compileSteps(config)) stampOfSteps([(this.#step = step)]);
    this.#step = undefined;
    const stamp = stampOfJob(files, draft);
    const total = files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
    let progress: Progress = { phase: 'read', done: 0, total, unit: 'bytes' };
    let running: string | undefined;
    let progressAt = 0;
    const onProgress = (now: Progress): void => {
      progress = now;
      if (performance.now() < progressAt && !now.waiting) return;
      progressAt = now.waiting ? 0 : performance.now() + PROGRESS_MS;
      this.onUpdate?.({ progress, running });
    };
    const job = new Job({ signal: this.#stop.signal, onProgress }, threads);
    const overviewNow = (dataset: Dataset): Overview =>
      overviewOf(dataset, files, [...finding.advice, ...job.advice]);

    let overviewAt = 0;
    const onRows = (soFar: () => Dataset): void => {
      const start = performance.now();
      if (start < overviewAt) return;
      this.onUpdate?.({ progress, running, overview: overviewNow(soFar()) });
      const end = performance.now();
      overviewAt = end + Math.max(OVERVIEW_MS, (end - start) * OVERVIEW_WAIT_FACTOR);
    };
    // The chart comes from the images' headers, and stays while their pixels are decoded.
    const hasImages = !draft.histogram && (await decodesImages(files, config));
    const showsSizes = hasImages && !isEdit;
    if (showsSizes) {
      const trial = new Job({ signal: job.signal, onProgress }, threads);
      const sizes = await openDataset(files, config, trial, {
        values: true,
        skipsPixels: true,
        onRows,
        cache,
      });
      try {
        this.onUpdate?.({ progress, overview: overviewNow(sizes) });
      } finally {
        sizes.close();
      }
    }
    const sample =
      showsSizes || draft.histogram
        ? undefined
        : await sampleOverview(files, config, job, sampleCache);
    if (sample) this.onUpdate?.({ progress, overview: sample });
    const dataset: Examples = draft.histogram
      ? await histogramRows(files)
      : await openDataset(files, config, job, {
          values: true,
          onRows: showsSizes || sample ? undefined : onRows,
          onStep: (step) => {
            this.#step = step;
            running = step?.from === 'steps' ? labelOf(step) : step?.kind.name;
            progressAt = 0;
          },
          cache,
        });
    const overview = overviewNow(dataset);
    try {
      if (
        !draft.histogram &&
        !hasImages &&
        !draft.unpad &&
        draft.unpadBy.size + draft.steps.length + draft.transform.size === 0
      )
        overview.notices.push(...noticePadding(dataset, overview.profile, job));
    } catch (error) {
      dataset.close();
      throw error;
    }
    return { dataset, overview, notices: job.advice, stamp };
  }
}

// Reads the files of a job that has steps, checks the steps against their columns, and runs them.
import { existsSync } from 'node:fs';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { HemlineError, MissingColumn, UsageError } from '../base/errors.js';
import { CATEGORY_SETTINGS } from '../columns/batch.js';
import { countRows, type Dataset } from '../columns/dataset.js';
import { isSelected } from '../columns/names.js';
import { fingerprint } from '../config/forms.js';
import type { Config } from '../config/schema.js';
import { keysWhere } from '../config/settings/table.js';
import { readDataset, type ReadNeeds } from '../sources/read.js';
import type { SourceFile } from '../sources/source.js';
import type { Examples } from '../steps/applied.js';
import { checkNames } from '../steps/check-names.js';
import type { Checkpoints } from '../steps/checkpoints.js';
import { compileSteps, namesAfter, wholeObjectColumns } from '../steps/compile.js';
import { withImageShapes } from '../steps/images/sizes-only.js';
import { columnOfStep, isLearning, readsStoredRows, type Step } from '../steps/kind.js';
import { filesOf } from '../steps/parse.js';
import { runSteps } from '../steps/run.js';
import { stepsKey } from '../steps/runner/assumptions.js';
import { isCodedOnReading } from '../steps/runner/category-stage.js';
import { separate } from '../steps/text/separate.js';
import { Job } from '../system/job.js';
import { readTable } from '../sources/read-table.js';
import {
  readingConfig,
  withTraits,
  type MediaSources,
  type StepEffects,
} from './reading-config.js';
import { readingKeyOf, stampOf, type OpenNeeds, type RowCache } from './row-cache.js';
import { readSample } from './sample.js';

export interface Opening {
  files: readonly SourceFile[];
  config: Config;
  media: MediaSources;
  /** Columns to read beside the chosen ones. */
  extra: readonly string[];
}

export function usesTensors(config: Config): boolean {
  return compileSteps(config).some(({ kind }) => kind.usesTensors);
}

/** Changes when a file that a step reads does. It throws where one is missing. */
export function stampOfSteps(steps: readonly Step[]): string {
  const files = filesOf(steps).flatMap((path) =>
    existsSync(path) || !isDynamicPattern(path) ? path : globSync(path, { absolute: true }),
  );
  return stampOf(files.toSorted().map((path) => ({ path })));
}

export function effectsOf(config: Config, { medium }: MediaSources = {}): StepEffects {
  const steps = compileSteps(config);
  const made = namesAfter(steps, config.dtype.keys()).columns.filter(
    ({ name, source }) => source !== name,
  );
  return {
    replaced: new Set([
      ...made.map(({ name }) => name),
      ...config.transform.keys(),
      ...(medium ? [medium] : []),
    ]),
    codedLater: CATEGORY_SETTINGS.filter((setting) => !isCodedOnReading(setting, config, steps)),
  };
}

/**
 * Fails on a wrong name after the first rows, where the files' headers or schemas show all their
 * columns. In JSON or TFRecords any later row may bring the column, so those are read to the end.
 */
function earlyCheck(
  { files, config }: Opening,
  reading: Config,
  check: (read: readonly string[], leftOut: readonly string[]) => void,
): ReadNeeds['onFirstRows'] {
  return async (first, isWhole) => {
    const [read, leftOut] = [new Set<string>(), new Set<string>()];
    const fits = (dataset: Dataset): UsageError | undefined => {
      for (const { name } of dataset.columns) read.add(name);
      for (const name of dataset.leftOut) leftOut.add(name);
      try {
        check([...read], [...leftOut]);
        return undefined;
      } catch (error) {
        if (error instanceof UsageError) return error;
        throw error;
      }
    };
    let [problem, areWhole] = [fits(first), isWhole];
    for (const file of files.length > 1 ? files : []) {
      if (!problem || !areWhole) return;
      const onFirstRows: ReadNeeds['onFirstRows'] = (own, isOwnWhole) => {
        [problem, areWhole] = [fits(own), isOwnWhole];
      };
      // A fault in the file is for the real reading to report.
      await readDataset(
        [file],
        reading,
        new Job(),
        { values: false, rows: 1, onFirstRows },
        readTable,
      ).then(
        (own) => own.close(),
        (error: unknown) => (areWhole &&= error instanceof UsageError),
      );
    }
    if (!problem || !areWhole) return;
    // With this cause, `run` can tell the user how to go on without a column of the pipeline.
    const lacking = [...config.sourceTypes.keys()].find(
      (name) => isSelected(name, config.columns) && !read.has(name),
    );
    if (lacking !== undefined) problem.cause = new MissingColumn(lacking, [...read, ...leftOut]);
    throw problem;
  };
}

function checkpointsIn(
  cache: RowCache,
  readingKey: string,
  config: Config,
  job: Job,
  onStep: OpenNeeds['onStep'],
): Checkpoints {
  const keys = keysWhere(({ stage }) => stage === 'read' || stage === 'steps').filter(
    (key) => !['steps', 'transform', 'nulls'].includes(key),
  );
  const settings = fingerprint([readingKey, keys.map((key) => config[key])]);
  return {
    rows(done, holds, make) {
      // `nulls` changes only what is learned, so a tokenizer need not run again for it.
      const nulls = done.some(isLearning) ? config.nulls : '';
      const key = [settings, nulls, stampOfSteps(done), stepsKey(done)].join();
      return cache.rows(done.length, key, job, make, holds);
    },
    onStep,
  };
}

async function readAndRun(
  opening: Opening,
  steps: readonly Step[],
  job: Job,
  { cache, onRows, onStep, skipsPixels, view, sampleRows, division, ...needs }: OpenNeeds,
): Promise<Examples> {
  const { files, config, media, extra } = opening;
  const effects = effectsOf(config, media);
  const reading = readingConfig(config, effects, extra);
  // A window shows the rows although a length is for a column that they lack, and its plan says so.
  const checked = cache ? { ...config, length: { ...config.length, named: new Map() } } : config;
  // The rows after one step can be shown although a later step is wrong.
  const check = (read: readonly string[], leftOut: readonly string[]): void =>
    view ? undefined : checkNames(steps, checked, read, leftOut);
  const toSeparate = steps.flatMap((step) => (step.kind === separate ? columnOfStep(step)! : []));
  const verbatim = wholeObjectColumns(steps, config);
  const readNeeds: ReadNeeds = {
    ...needs,
    values: true,
    sink: undefined,
    keepsDigits: config.steps.length > 0,
    toSeparate,
    verbatim,
    onFirstRows: earlyCheck(opening, reading, check),
  };
  const readFiles = (): Promise<Examples> =>
    sampleRows === undefined
      ? readDataset(files, reading, job, readNeeds, readTable)
      : readSample(files, reading, job, { ...readNeeds, rows: sampleRows });
  const key = cache
    ? readingKeyOf(files, reading) + fingerprint([toSeparate, verbatim, sampleRows])
    : '';
  const read = await (cache?.rows(0, key, job, readFiles) ?? readFiles());
  const names = read.columns.map(({ name }) => name);
  try {
    check(names, read.leftOut);
  } catch (error) {
    read.close();
    throw error;
  }
  const columns = read.columns.map((info) => withTraits(info, config, effects, media));
  const examples = await runSteps({ ...read, columns }, steps, config, job, {
    skipsPixels,
    division,
    onRows: onRows && ((soFar) => onRows(() => withImageShapes(soFar()))),
    checkpoints: cache && !skipsPixels ? checkpointsIn(cache, key, config, job, onStep) : undefined,
    view,
  });
  if (view) return examples;
  cache?.keepUpTo(steps.length);
  try {
    // The steps that have run also name the columns that only their rows could show.
    if (namesAfter(steps, []).isOpen)
      checkNames(examples.applied!.steps, config, names, read.leftOut);
  } catch (error) {
    examples.close();
    throw error;
  }
  const auxiliary = reading.columns?.filter((name) => !isSelected(name, config.columns)) ?? [];
  return { ...withImageShapes(examples), leftOut: [...new Set([...read.leftOut, ...auxiliary])] };
}

/** With `rows`, it first tries whether the start of the files gives that many. The caller closes the result. */
export async function openWithSteps(
  opening: Opening,
  job: Job,
  needs: OpenNeeds,
): Promise<Examples> {
  const steps = compileSteps(opening.config);
  if (!needs.view) stampOfSteps(steps);
  if (needs.rows === undefined || opening.config.steps.length === 0)
    return readAndRun(opening, steps, job, needs);
  const needsAll = steps.some(
    (step) =>
      isLearning(step) || readsStoredRows(step.kind) || step.kind.needsAllRows?.(step.settings),
  );
  if (!needsAll) {
    const trial = job.trial();
    const start = await readAndRun(opening, steps, trial, needs).catch((error: unknown) => {
      if (!(error instanceof HemlineError)) throw error;
    });
    if (start && countRows(start) >= needs.rows) {
      for (const notice of trial.advice) job.notice(notice);
      return start;
    }
    start?.close();
  }
  return readAndRun(opening, steps, job, { ...needs, rows: undefined });
}

// Runs a job's steps over the rows that were read.
import { TRAINING_SPLIT } from '../base/conventions.js';
import type { Dataset, OpenDataset } from '../columns/dataset.js';
import { placeOf } from '../columns/origin.js';
import { splitShares, type Config } from '../config/schema.js';
import type { SettingsOf } from '../config/transforms.js';
import { withDrawnShares } from '../plan/split-draw.js';
import { SharedDataset } from '../spill/shared-dataset.js';
import type { Job } from '../system/job.js';
import type { Examples } from './applied.js';
import { logMel } from './audio/log-mel.js';
import { CheckpointRun, type Checkpoints } from './checkpoints.js';
import type { StepContext } from './context.js';
import { columnOfStep, type Operation, type Step, type StepKind } from './kind.js';
import { withSettings } from './parse.js';
import { otherStepsOf } from './runner/other-steps.js';
import { Runner, withRunner, type RunnerHooks } from './runner/runner.js';
import { sequence } from './sequences/sequence.js';
import { unpaddedBy } from './tensors/unpad.js';
import { findAligned } from './text/aligned.js';
import { tokenize } from './tokens/tokenize.js';
import { noticeSeparateVocabularies, noticeTextLabel } from './text/vocab-notices.js';
import { vocab } from './text/vocab.js';

/** The rows at some point among the steps, in place of the result. */
export interface StepView {
  /** How many items of `steps` have run. */
  after: number;
  /** The rows that the last of those removed, and not the rows that it gave. */
  isRemoved?: boolean;
}

export interface RunOptions extends Pick<RunnerHooks, 'skipsPixels' | 'division'> {
  /** Called for each finished batch. Until it returns, `soFar` gives the rows that are finished. */
  onRows?: (soFar: () => Dataset) => void;
  /** Where the rows are kept after each step. Without it they stream from one step to the next. */
  checkpoints?: Checkpoints;
  /** It needs `checkpoints`. */
  view?: StepView;
}

function skipping(known: ReadonlyMap<string, string>): Operation<unknown, 'map'> {
  return {
    map({ rows, origin }, fail) {
      for (let row = 0; row < rows; row++) {
        const problem = known.get(placeOf(origin, row));
        if (problem !== undefined) fail(row, problem);
      }
      return [];
    },
  };
}

/**
 * A job without `steps` draws its shares from the rows that are left after all its transforms. If a
 * transform skips training rows after another has learned from them, that one learned from another
 * draw, so all run again without those rows. Such a job never has two rows from one place.
 */
async function runUntilDrawHolds(
  start: SharedDataset<Examples>,
  makeRunner: (start: Examples, hooks: RunnerHooks) => Runner,
  runAll: (runner: Runner) => Promise<Examples>,
): Promise<Examples> {
  const skipped = new Map<string, string>();
  for (;;) {
    let learnedFrom: number | undefined;
    const hooks: RunnerHooks = {
      onSkip: ({ place, problem }) => skipped.set(place, problem),
      onLearn: (rows) => (learnedFrom ??= rows),
    };
    const examples = await withRunner(makeRunner(start.open(), hooks), async (runner) => {
      if (skipped.size > 0) await runner.addOperation(skipping(new Map(skipped)));
      return runAll(runner);
    });
    if (learnedFrom === undefined || learnedFrom === examples.splitRows.get(TRAINING_SPLIT))
      return examples;
    examples.close();
  }
}

/**
 * In a job without `steps`, the tags of a tokenizer's words are found in the rows as they were read,
 * before `shape` and `unpad` change any lengths.
 */
function withTagsAsRead(steps: readonly Step[], read: Dataset, config: Config): Step[] {
  const names = read.columns.map(({ name }) => name);
  return steps.map((step, index) => {
    if (step.kind !== tokenize || (step.settings as SettingsOf<'tokenize'>).aligned) return step;
    const otherSteps: StepContext['otherSteps'] = (test) =>
      otherStepsOf(steps, index, step, names).filter(test);
    return withSettings(step, {
      aligned: findAligned(read, columnOfStep(step)!, { config, otherSteps }),
    });
  });
}

/** It takes `read` over. The caller closes the result. */
export async function runSteps(
  read: OpenDataset,
  compiled: readonly Step[],
  config: Config,
  job: Job,
  { onRows, checkpoints, view, skipsPixels, division }: RunOptions,
): Promise<Examples> {
  const steps = config.steps.length > 0 ? compiled : withTagsAsRead(compiled, read, config);
  const shared = new SharedDataset<Examples>({
    ...read,
    applied: { sourceColumns: read.columns, steps: [] },
  });
  const makeRunner = (start: Examples, hooks?: RunnerHooks): Runner =>
    new Runner(start, steps, config, job, { ...hooks, skipsPixels, division });
  const runAll = async (runner: Runner): Promise<Examples> => {
    await runner.addSteps(0, steps.length);
    await runner.addEnd();
    return runner.store(onRows);
  };
  const inParts = checkpoints && new CheckpointRun(shared, steps, checkpoints, makeRunner);

  let examples: Examples;
  try {
    if (view) {
      const count = steps.filter(({ from }) => from === 'shape' || from === 'unpad').length;
      return await inParts![view.isRemoved ? 'removedBy' : 'rowsAfter'](count + view.after);
    }
    if (config.steps.length === 0 && splitShares(config).length > 0)
      examples = await runUntilDrawHolds(shared, makeRunner, runAll);
    else if (inParts) examples = await inParts.result(onRows);
    else {
      const start = shared.open();
      shared.release();
      examples = await withRunner(makeRunner(start), runAll);
    }
  } finally {
    shared.release();
  }
  const applied = examples.applied!.steps;
  if (applied.some(({ kind }) => kind === logMel)) noticeTextLabel(examples.columns, job);
  const settingsOf = <Settings>(kind: StepKind<Settings>): Settings[] =>
    applied.filter((step) => step.kind === kind).map(({ settings }) => settings as Settings);
  // Users and items are often both numbered from 1, so equal ids are no reason to share a vocabulary.
  const keys = new Set(settingsOf(sequence).flatMap(({ by = [] }) => by));
  const vocabularies = settingsOf(vocab).map((own) => ({
    ...own,
    column: own.column ?? own.columns![0]!,
  }));
  noticeSeparateVocabularies(
    vocabularies.filter(({ column }) => !keys.has(column)),
    job,
  );
  if (config.steps.length === 0) return examples;
  // An `unpad` that found nothing is not pinned, and a second run must give the same ledger.
  const ledgers = applied.filter(
    ({ from, settings }) => from !== 'unpad' || unpaddedBy(settings).length > 0,
  );
  return withDrawnShares({ ...examples, steps: ledgers.map(({ ledger }) => ledger) }, config);
}

// Says when rows that look like events are written one to a record, or when rows in time order are
// split at random. Either job succeeds, and gives data that would mislead.
import { TRAINING_SPLIT } from '../base/conventions.js';
import { quoted, shellWord } from '../base/wording.js';
import type { TimePatterns } from '../columns/dataset.js';
import { removeShares, type Notice } from '../config/advice.js';
import { splitShares, type Config } from '../config/schema.js';
import { stepText } from '../config/step-item.js';
import { axisKinds, lengthStatistics, varyingAxes } from '../profile/length-statistics.js';
import type { Examples } from '../steps/applied.js';

function asFlags(steps: readonly string[], config: Config): string {
  const flags = steps.map((step) => `--step ${shellWord(step)}`).join(' ');
  return config.steps.length > 0 ? `${flags} before the other steps` : flags;
}

function offerSequence(
  { by, order, byFile }: NonNullable<TimePatterns['events']>,
  config: Config,
): Notice {
  const firstSteps = [
    ...(byFile ? [stepText({ origin: { folder: 'folder', file: 'file' } })] : []),
    stepText({ sequence: { by: byFile ? ['folder', 'file'] : by, order } }),
  ];
  const [rows, result] = byFile
    ? ['each file looks like one recording', 'a sequence for each file']
    : by === undefined
      ? ['the rows look like a time series', 'one sequence, which the step window can then cut']
      : ['the rows look like events', `a sequence for each ${quoted(by)}`];
  return {
    text: `No column varies in length, and ${rows}, so each record holds just one moment. For ${result}, add ${asFlags(firstSteps, config)}.`,
    fixes: [{ label: 'Make sequences', change: {}, firstSteps }],
  };
}

function offerHoldout(
  { column, percentiles }: NonNullable<TimePatterns['timeOrder']>,
  { splitRows }: Examples,
  config: Config,
): Notice[] {
  const held = splitShares(config).filter(([name]) => name !== TRAINING_SPLIT);
  if (held.length === 0) return [];
  const timeAt = (share: number): unknown =>
    percentiles[Math.min(99, Math.round((1 - share) * 100))];
  const total = held.reduce((sum, [, share]) => sum + share, 0);
  const test = held.find(([name]) => name === 'test')?.[1] ?? 0;
  const hasOwnFiles = splitRows.has('validation') && !held.some(([name]) => name === 'validation');
  const starts =
    test === total || hasOwnFiles
      ? { test: timeAt(total) }
      : { validation: timeAt(total), test: test > 0 ? timeAt(test) : undefined };
  const firstSteps = [stepText({ holdout: { by: column, ...starts } })];
  return [
    {
      text: `The rows are in the order of ${quoted(column)}, and --split draws them at random, so a model would train on rows that come after those that test it. To split in time, replace the shares by ${asFlags(firstSteps, config)}.`,
      fixes: [{ ...removeShares(config), label: 'Split in time', firstSteps }],
    },
  ];
}

function hasVaryingColumn(examples: Examples): boolean {
  return (
    examples.columns.some(({ rank }) => rank > 0) &&
    lengthStatistics(examples, 'error').some((own) => varyingAxes(axisKinds(own)).length > 0)
  );
}

export function timeNotices(examples: Examples, config: Config): Notice[] {
  const { events, timeOrder } = examples.timePatterns ?? {};
  if (examples.applied?.steps.some(({ kind }) => kind.makesExamples || kind.primitive === 'divide'))
    return [];
  return [
    ...(events && !hasVaryingColumn(examples) ? [offerSequence(events, config)] : []),
    ...(timeOrder && config.keepTogether === undefined
      ? offerHoldout(timeOrder, examples, config)
      : []),
  ];
}

// `shape`, `unpad`, `steps` and `transform` become one list of steps, and the list says when the
// shares of `split` are drawn.
import { UsageError } from '../base/errors.js';
import { isSelected } from '../columns/names.js';
import { removeShares } from '../config/advice.js';
import { splitShares, type Config } from '../config/schema.js';
import { inputPath } from '../system/local-path.js';
import { ColumnNames } from './column-names.js';
import { labelOf } from './errors.js';
import { isLearning, type Step } from './kind.js';
import { kindNamed } from './list.js';
import { parseSteps, withPaths } from './parse.js';
import { shape } from './tensors/shape.js';
import { unpad } from './tensors/unpad.js';

/** The names that the steps give, from a list of names that may be partial. */
export function namesAfter(steps: readonly Step[], names: Iterable<string>): ColumnNames {
  const after = new ColumnNames(names);
  for (const { kind, settings } of steps) kind.columns(after, settings);
  return after;
}

/** Whether a step may make a column of this name, or give the name to another. */
export function makesColumn(steps: readonly Step[], name: string): boolean {
  return steps.some((_, at) => {
    const { columns, isOpen } = namesAfter(steps.slice(0, at + 1), [name]);
    return isOpen || columns.some((column) => column.name === name && column.source !== name);
  });
}

/**
 * The columns of the files whose JSON objects a step takes whole. Where another step or `columns`
 * names one of their keys, they are read as a column for each key, as usual.
 */
export function wholeObjectColumns(steps: readonly Step[], { columns = [] }: Config): string[] {
  const earlier = (at: number): Step[] => steps.slice(0, at);
  return steps.flatMap(({ kind, settings }, at) =>
    (kind.wholeObjects?.(settings) ?? []).flatMap((name) => {
      const source = namesAfter(earlier(at), []).columns.find((own) => own.name === name)?.source;
      const asRead = source ?? name;
      const named = [...namesAfter(earlier(at), [asRead]).namesMissed, ...columns];
      return named.some((own) => own.startsWith(`${asRead}/`)) ? [] : asRead;
    }),
  );
}

/** Tokenizers come last, since the tags that they spread over the tokens must be ids by then. */
function transformSteps({ transform, columns }: Config, own: readonly Step[]): Step[] {
  const isLast = (name: string): number => Number(transform.get(name)![0]?.kind === 'tokenize');
  return [...transform.keys()]
    .filter((name) => isSelected(name, columns) || makesColumn(own, name))
    .toSorted((a, b) => isLast(a) - isLast(b))
    .flatMap((column) =>
      transform.get(column)!.map(({ kind, ...settings }, index): Step => ({
        kind: kindNamed(kind)!,
        settings: { column, ...settings },
        from: 'transform',
        index,
      })),
    );
}

/** Shares are of examples, so they cannot be drawn until the last step that makes those has run. */
function lastToMakeExamples(steps: readonly Step[]): number {
  return steps.findLastIndex(({ kind }) => kind.makesExamples);
}

/** Whether the rows must have their splits by the time that they reach this step. */
export function needsSplits(step: Step): boolean {
  const { kind, settings } = step;
  return (
    isLearning(step) ||
    ['expand', 'gather', 'sample'].includes(kind.primitive) ||
    kind.makesSeveralRows?.(settings) === true
  );
}

/** Whether the shares may be drawn before the step at `index`. */
export function mayDrawBefore(steps: readonly Step[], index: number): boolean {
  return index > lastToMakeExamples(steps);
}

/** The index of the step before which the shares are drawn, or Infinity if no step needs them. */
export function drawIndex(steps: readonly Step[]): number {
  const index = steps.findIndex((step, at) => needsSplits(step) && mayDrawBefore(steps, at));
  return index < 0 ? Infinity : index;
}

function checkOrder(steps: readonly Step[], config: Config): void {
  if (splitShares(config).length === 0) return;
  const divider = steps.find(({ kind }) => kind.primitive === 'divide');
  if (divider)
    throw new UsageError(
      `${labelOf(divider)} makes the splits, and so do the shares of --split. Remove one of the two.`,
      { fixes: [removeShares(config)] },
    );
  const early = steps.find((step, at) => isLearning(step) && !mayDrawBefore(steps, at));
  if (!early) return;
  const last = labelOf(steps[lastToMakeExamples(steps)]!);
  throw new UsageError(
    `${labelOf(early)} learns from the training split, but the shares of --split are drawn only after ${last}. Move it to after ${last}.`,
  );
}

/** A setting for a column that `columns` leaves out gives no step. */
export function compileSteps(config: Config): Step[] {
  const own = parseSteps(config.steps);
  const shapes = [...config.shape]
    .filter(([column]) => isSelected(column, config.columns))
    .map(([column, given]): Step => ({
      kind: shape,
      settings: { column, shape: given },
      from: 'shape',
      index: 0,
    }));
  const strips: Step[] =
    config.unpad || config.unpadBy.size > 0
      ? [{ kind: unpad, settings: {}, from: 'unpad', index: 0 }]
      : [];
  const steps = [...shapes, ...strips, ...own, ...transformSteps(config, own)];
  checkOrder(steps, config);
  return steps.map((step) => withPaths(step, inputPath));
}

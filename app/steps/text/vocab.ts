// Strings, or integer labels, become ids.
import { readFile } from 'node:fs/promises';
import { DataError } from '../../base/errors.js';
import { counted, grouped, listed, quoted } from '../../base/wording.js';
import { descend, type Column } from '../../columns/batch.js';
import { isInteger } from '../../columns/dtype.js';
import { isSelected } from '../../columns/names.js';
import { valuesOf } from '../../columns/values.js';
import type { TransformOf } from '../../config/transforms.js';
import { valueReader } from '../../values/cell.js';
import { columnIn, infoOf, unfit, type Step, type StepContext } from '../step.js';

type Mapping = Required<Pick<TransformOf<'vocab'>, 'values' | 'first' | 'unknown'>>;

/** A Map holds no more than 2^24. */
const MOST_VALUES = 2 ** 22;

/** `rows` has a byte for each row, and only those with 1 are visited. */
function eachValue(
  column: Column,
  rows: Uint8Array,
  visit: (text: string, at: number, row: number) => void,
): void {
  const { levels, valid } = column;
  const valueAt = valueReader(column.values);
  for (let row = 0; row < rows.length; row++) {
    const end = rows[row] ? descend(levels, row + 1, 0, levels.length) : 0;
    for (let at = descend(levels, row, 0, levels.length); at < end; at++)
      if (valid?.[at] !== 0) visit(String(valueAt(at)), at, row);
  }
}

function inOrder(a: string, b: string): number {
  return (/^-?\d+$/.test(a) && /^-?\d+$/.test(b) && Number(a) - Number(b)) || (a < b ? -1 : 1);
}

/**
 * Classes, which are single values or aligned tags, count from 0 in sorted order. Words keep 0 for
 * padding and 1 for the unknown, and follow by falling frequency.
 */
function learn(context: StepContext, areWords: boolean): Mapping {
  const counts = new Map<string, number>();
  for (const { column, isTraining } of context.training()) {
    eachValue(column, isTraining, (text) => counts.set(text, (counts.get(text) ?? 0) + 1));
    if (counts.size > MOST_VALUES)
      throw new DataError(
        `${quoted(context.name)} has over ${counted(MOST_VALUES, 'distinct value')}. Give vocab a file of those to keep, or use tokenize.`,
      );
  }
  if (counts.size === 0)
    throw new DataError(
      `${quoted(context.name)} has no values in the training split to make a vocabulary of. Give one, as vocab:PATH.`,
    );
  const values = [...counts.keys()].toSorted(
    (a, b) => (areWords ? counts.get(b)! - counts.get(a)! : 0) || inOrder(a, b),
  );
  return areWords ? { values, first: 2, unknown: 1 } : { values, first: 0, unknown: 'error' };
}

/** A value a line, whose number from 0 is its id. */
async function readMapping(file: string): Promise<Mapping> {
  const values = new TextDecoder()
    .decode(await readFile(file))
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  const unknown = values.findIndex((value) => /^(\[UNK\]|<unk>)$/i.test(value));
  return { values, first: 0, unknown: unknown < 0 ? 'error' : unknown };
}

/** A folder's names become a label of strings, which a user otherwise learns of only from Keras. */
export function noticeTextLabel({ dataset, config, job }: StepContext): void {
  const label = dataset.columns.find(({ name }) => name === 'label');
  if (label?.dtype !== 'string' || config.transform.has('label')) return;
  if (!isSelected('label', config.columns)) return;
  job.notice({
    text: '"label" holds strings, which no Keras loss takes. --transform label=vocab makes ids of them.',
    column: 'label',
    fixes: [{ label: 'Make ids of them', change: { transform: { label: 'vocab' } } }],
  });
}

export async function vocabStep(given: TransformOf<'vocab'>, context: StepContext): Promise<Step> {
  const { name, job, aligned, config } = context;
  const info = infoOf(context);
  if (info.dtype !== 'string' && !isInteger(info.dtype))
    throw unfit(info, 'vocab', 'strings or integers');
  const areWords = info.rank > 0 && ![...aligned.values()].flat().includes(name);
  let found: Mapping;
  if (given.values) found = { values: given.values, first: 0, unknown: 'error' };
  else found = given.path === undefined ? learn(context, areWords) : await readMapping(given.path);
  const { values } = found;
  const { first = found.first, unknown = found.unknown } = given;
  const ids = new Map(values.map((value, at) => [value, first + at]));
  const twice = values.find((value, at) => ids.get(value) !== first + at);
  if (twice !== undefined)
    throw new DataError(
      `${given.path ?? `The vocabulary of ${quoted(name)}`} has ${quoted(twice)} twice. Remove one.`,
    );
  const pad = values.find((value) => /^(\[PAD\]|<pad>)$/i.test(value));
  let unknowns = 0;

  return {
    replaces: [name],
    traits: new Map(pad === undefined ? [] : [[name, { padValue: ids.get(pad) }]]),
    apply(batch, fail) {
      const column = columnIn(batch, name);
      const result = new Int32Array(column.values.length);
      eachValue(column, new Uint8Array(batch.rows).fill(1), (text, at, row) => {
        const id = ids.get(text);
        if (id === undefined && unknown === 'error') {
          const steps = (config.transform.get(name) ?? [given]).map((step) =>
            step.kind === 'vocab' ? { ...step, unknown: first + values.length } : step,
          );
          fail(
            row,
            `${quoted(name)} holds ${quoted(text.slice(0, 60))}, which is not in its vocabulary. Give vocab a file that has it, or an id as its "unknown" in the pipeline.`,
            [
              {
                label: `Give unknown values the id ${first + values.length}`,
                change: { transform: new Map([[name, steps]]) },
              },
            ],
          );
        } else if (id === undefined) unknowns++;
        result[at] = id ?? Number(unknown);
      });
      return [{ ...column, dtype: 'int64', values: valuesOf('int32', result) }];
    },
    finish() {
      if (!given.values && given.path === undefined)
        job.notice({
          text: `${quoted(name)}: the ids ${grouped(first)} to ${grouped(first + values.length - 1)} are ${listed(
            values.map((value) => quoted(value.slice(0, 20))),
            4,
          )}. The manifest lists them all, under "transforms".`,
          column: name,
        });
      if (unknowns > 0)
        job.notice({
          text: `${quoted(name)}: ${counted(unknowns, 'value')} not in the vocabulary got the id ${unknown}.`,
          column: name,
        });
      return { kind: 'vocab', first, unknown, values };
    },
  };
}

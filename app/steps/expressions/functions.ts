// The functions that an expression can call, but for `count`, which needs all the rows.
import { messageOf } from '../../base/errors.js';
import {
  calculate,
  describeType,
  eachValue,
  order,
  requireNumbers,
  requireType,
  type Builder,
  type Refuse,
} from './operators.js';
import type { Scalar } from './parse.js';
import { valueRange, type Term, type Vector } from './vector.js';

interface ExpressionFunction {
  inputs: number;
  build: Builder;
}

function requireList(term: Term, name: string, refuse: Refuse, isFlat = false): void {
  if (term.rank === 0 || (isFlat && term.rank > 1))
    refuse(
      `${name} needs a list${isFlat ? ' of single values' : ''} in each row, but ${term.text} holds ${describeType(term)}. Correct the expression.`,
    );
}

/** A function from a row's list to one value. It is not called for a null list. */
function eachList(
  term: Term,
  type: Term['type'],
  reduce: (lists: Vector, row: number) => Scalar | null,
): Omit<Term, 'text'> {
  return {
    type,
    rank: 0,
    evaluate(rows) {
      const lists = term.evaluate(rows);
      // Beside a list, a row's value is asked for once for each item.
      let [lastRow, lastValue]: [number, Scalar | null] = [-1, null];
      const at = (row: number): Scalar | null => {
        if (row !== lastRow)
          lastValue = lists.levels[0]!.valid?.[row] === 0 ? null : reduce(lists, row);
        lastRow = row;
        return lastValue;
      };
      return { levels: [], at };
    },
  };
}

/** One of the list's own values. */
function chooser(
  name: string,
  isFlat: boolean,
  choose: (lists: Vector, start: number, end: number) => Scalar | null,
): ExpressionFunction {
  return {
    inputs: 1,
    build([term], refuse) {
      requireList(term!, name, refuse, isFlat);
      return {
        ...eachList(term!, term!.type, (lists, row) => choose(lists, ...valueRange(lists, row))),
        dtype: term!.dtype,
      };
    },
  };
}

/** Nulls are passed over, and a NaN makes the result NaN. */
function extreme(name: string, sign: number): ExpressionFunction {
  return chooser(name, false, ({ at }, start, end) => {
    let best: Scalar | null = null;
    for (let index = start; index < end; index++) {
      const value = at(index);
      if (Number.isNaN(value)) return value;
      if (value !== null && (best === null || order(value, best) * sign > 0)) best = value;
    }
    return best;
  });
}

function countCodePoints(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);
}

const len: Builder = ([term], refuse) => {
  if (term!.rank > 0)
    return eachList(
      term!,
      'integer',
      ({ levels: [level] }, row) => level!.offsets[row + 1]! - level!.offsets[row]!,
    );
  requireType(term!, ['text', 'bytes'], 'len needs a list or text', refuse);
  return eachValue(term!, 'integer', (text) => countCodePoints(text as string));
};

const diff: Builder = ([term], refuse) => {
  requireList(term!, 'diff', refuse, true);
  requireNumbers(term!, 'diff', refuse);
  const areIntegers = term!.type !== 'float';
  return {
    type: areIntegers ? 'integer' : 'float',
    rank: 1,
    evaluate(rows) {
      const { levels, at } = term!.evaluate(rows);
      const { offsets } = levels[0]!;
      const startsList = new Uint8Array(offsets.at(-1)! + 1);
      for (const start of offsets) startsList[start] = 1;
      const difference = (index: number): Scalar | null => {
        if (startsList[index]) return 0;
        const [now, before] = [at(index), at(index - 1)];
        return now === null || before === null ? null : calculate('-', now, before, areIntegers);
      };
      return { levels, at: difference };
    },
  };
};

/** In `by`, \1 stands for the pattern's first group, and all else for itself. */
const replace: Builder = ([text, pattern, by], refuse) => {
  requireType(text!, ['text'], 'replace needs text', refuse);
  const [source, replacement] = [pattern!.constant, by!.constant];
  if (typeof source !== 'string' || typeof replacement !== 'string')
    return refuse(
      'replace needs its pattern and its replacement as quoted text. Correct the expression.',
    );
  let expression: RegExp;
  try {
    expression = new RegExp(source, 'gu');
  } catch (error) {
    return refuse(
      `the pattern of replace is not a regular expression (${messageOf(error)}). Correct it.`,
    );
  }
  const template = replacement.replaceAll('$', '$$$$').replace(/\\(\d)/g, '$$0$1');
  return eachValue(text!, 'text', (value) => (value as string).replace(expression, template));
};

export const FUNCTIONS: Record<string, ExpressionFunction> = {
  len: { inputs: 1, build: len },
  min: extreme('min', -1),
  max: extreme('max', 1),
  first: chooser('first', true, ({ at }, start, end) => (start < end ? at(start) : null)),
  last: chooser('last', true, ({ at }, start, end) => (start < end ? at(end - 1) : null)),
  diff: { inputs: 1, build: diff },
  log1p: {
    inputs: 1,
    build([term], refuse) {
      requireNumbers(term!, 'log1p', refuse);
      return eachValue(term!, 'float', (value) => Math.log1p(Number(value)));
    },
  },
  lower: {
    inputs: 1,
    build([term], refuse) {
      requireType(term!, ['text'], 'lower needs text', refuse);
      return eachValue(term!, 'text', (value) => (value as string).toLowerCase());
    },
  },
  replace: { inputs: 3, build: replace },
};

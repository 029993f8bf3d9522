// The functions that an expression can call, but for `count`, which needs all the rows.
import { messageOf } from '../../base/errors.js';
import { quoted } from '../../base/wording.js';
import { instantOf } from '../../values/iso-time.js';
import {
  calculate,
  describeType,
  eachPair,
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
  /** How many arguments it may be given. */
  inputs: number[];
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
    inputs: [1],
    build([term], refuse) {
      requireList(term!, name, refuse, isFlat);
      return {
        ...eachList(term!, term!.type, (lists, row) => choose(lists, ...valueRange(lists, row))),
        dtype: term!.dtype,
      };
    },
  };
}

/** Of one list, nulls are passed over. Of two values, a null gives null. A NaN makes the result NaN. */
function extreme(name: string, sign: number): ExpressionFunction {
  const ofList = chooser(name, false, ({ at }, start, end) => {
    let best: Scalar | null = null;
    for (let index = start; index < end; index++) {
      const value = at(index);
      if (Number.isNaN(value)) return value;
      if (value !== null && (best === null || order(value, best) * sign > 0)) best = value;
    }
    return best;
  });
  return {
    inputs: [1, 2],
    build([a, b], refuse) {
      if (!b) return ofList.build([a!], refuse);
      for (const term of [a!, b]) requireNumbers(term, `${name} of two values`, refuse);
      const type = a!.type === 'float' || b.type === 'float' ? 'float' : 'integer';
      return eachPair(a!, b, type, (x, y) => {
        if (x === null || y === null) return null;
        return Number.isNaN(y) || order(y, x) * sign > 0 ? y : x;
      });
    },
  };
}

/** A row with text that is no time is a bad row. */
const seconds: Builder = ([term], refuse) => {
  requireType(term!, ['text'], 'seconds needs ISO 8601 times as text', refuse);
  return {
    type: 'float',
    rank: term!.rank,
    evaluate(rows) {
      const texts = term!.evaluate(rows);
      const numbers = new Float64Array(valueRange(texts, rows.batch.rows - 1)[1]).fill(NaN);
      for (let row = 0; row < rows.batch.rows; row++)
        for (let [index, end] = valueRange(texts, row); index < end; index++) {
          const text = texts.at(index) as string | null;
          const instant = text ? instantOf(text) : undefined;
          if (instant) numbers[index] = instant.seconds + instant.nanoseconds / 1e9;
          else if (text)
            rows.fail(
              row,
              `${term!.text} holds ${quoted(text.slice(0, 60))}, which is no ISO 8601 time such as 2024-03-01T14:30:00Z. Correct it.`,
            );
        }
      return {
        levels: texts.levels,
        at: (index) => (Number.isNaN(numbers[index]) ? null : numbers[index]!),
      };
    },
  };
};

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
  len: { inputs: [1], build: len },
  min: extreme('min', -1),
  max: extreme('max', 1),
  first: chooser('first', true, ({ at }, start, end) => (start < end ? at(start) : null)),
  last: chooser('last', true, ({ at }, start, end) => (start < end ? at(end - 1) : null)),
  diff: { inputs: [1], build: diff },
  log1p: {
    inputs: [1],
    build([term], refuse) {
      requireNumbers(term!, 'log1p', refuse);
      return eachValue(term!, 'float', (value) => Math.log1p(Number(value)));
    },
  },
  lower: {
    inputs: [1],
    build([term], refuse) {
      requireType(term!, ['text'], 'lower needs text', refuse);
      return eachValue(term!, 'text', (value) => (value as string).toLowerCase());
    },
  },
  seconds: { inputs: [1], build: seconds },
  replace: { inputs: [3], build: replace },
};

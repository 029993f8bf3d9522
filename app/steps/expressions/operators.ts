// The operators: arithmetic, comparisons, logic and `in`. Each works item by item on lists.
import { counted } from '../../base/wording.js';
import { isFloat } from '../../columns/dtype.js';
import { toPadValue } from '../../plan/pad-values.js';
import { numbersOf, scalarOf } from '../../values/cast.js';
import { narrowInteger, type Scalar } from './parse.js';
import { pairUp, valueRange, type Term } from './vector.js';

/** Throws. `problem` says what is wrong with the expression, and how to mend it. */
export type Refuse = (problem: string) => never;
export type Builder = (inputs: Term[], refuse: Refuse) => Omit<Term, 'text'>;

const NUMERIC: Term['type'][] = ['integer', 'float', 'bool', 'any'];

export function describeType({ type, rank }: Term): string {
  const names = {
    integer: 'integers',
    float: 'floats',
    text: 'text',
    bytes: 'bytes',
    bool: 'true or false',
    any: 'nulls',
  };
  return `${'lists of '.repeat(rank)}${names[type]}`;
}

export function requireType(
  term: Term,
  types: Term['type'][],
  needs: string,
  refuse: Refuse,
): void {
  if (term.type === 'any' || types.includes(term.type)) return;
  const remedy =
    term.dtype && (term.type === 'text' || term.type === 'bytes' || types.includes('text'))
      ? 'Correct the expression, or read the column as another type with --dtype.'
      : 'Correct the expression.';
  refuse(`${needs}, but ${term.text} holds ${describeType(term)}. ${remedy}`);
}

export function requireNumbers(term: Term, name: string, refuse: Refuse): void {
  requireType(term, NUMERIC, `${name} needs numbers`, refuse);
}

/** A function of one value, which is not called for a null. */
export function eachValue(
  term: Term,
  type: Term['type'],
  apply: (value: Scalar) => Scalar,
): Omit<Term, 'text'> {
  return {
    type,
    rank: term.rank,
    evaluate(rows) {
      const { levels, at } = term.evaluate(rows);
      return {
        levels,
        at(index) {
          const value = at(index);
          return value === null ? null : apply(value);
        },
      };
    },
  };
}

export function eachPair(
  a: Term,
  b: Term,
  type: Term['type'],
  apply: (left: Scalar | null, right: Scalar | null) => Scalar | null,
): Omit<Term, 'text'> {
  return {
    type,
    rank: Math.max(a.rank, b.rank),
    evaluate(rows) {
      const [x, y] = [a.evaluate(rows), b.evaluate(rows)];
      // A constant is the same at every index.
      if (a.rank + b.rank === 0 || (a.constant ?? b.constant) !== undefined)
        return {
          levels: a.rank > 0 ? x.levels : y.levels,
          at: (index) => apply(x.at(index), y.at(index)),
        };
      const { levels, left, right } = pairUp(x, y, rows.batch.rows, (row, [ours, theirs]) =>
        rows.fail(
          row,
          `${a.text} has ${counted(ours, 'item')} and ${b.text} has ${theirs}, so they cannot be taken item by item. Correct the row, or the expression.`,
        ),
      );
      return { levels, at: (index) => apply(x.at(left[index]!), y.at(right[index]!)) };
    },
  };
}

/** The remainder has the sign of the divisor, as in Python. */
function remainder<Own extends number | bigint>(a: Own, b: Own): Own {
  const rest = (a as number) % (b as number);
  return (rest && rest < 0 !== b < 0 ? rest + (b as number) : rest) as Own;
}

/** Each takes two numbers or two bigints. */
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '%': remainder,
  '//': (a, b) => (a - remainder(a, b)) / b,
};

/** Integers stay exact at any size. Their quotient or remainder by zero is null. */
export function calculate(
  operator: string,
  a: Scalar,
  b: Scalar,
  areIntegers: boolean,
): Scalar | null {
  const apply = ARITHMETIC[operator]!;
  const result = apply(Number(a), Number(b));
  if (!areIntegers) return result;
  if (Number.isNaN(result)) return null;
  if (Math.abs(result) < 2 ** 52 && Math.abs(Number(a)) < 2 ** 52 && Math.abs(Number(b)) < 2 ** 52)
    return result;
  return narrowInteger(
    (apply as unknown as (x: bigint, y: bigint) => bigint)(BigInt(a), BigInt(b)),
  );
}

function arithmetic(operator: string): Builder {
  return ([a, b], refuse) => {
    for (const term of [a!, b!]) requireNumbers(term, operator, refuse);
    const areIntegers = operator !== '/' && a!.type !== 'float' && b!.type !== 'float';
    return eachPair(a!, b!, areIntegers ? 'integer' : 'float', (x, y) => {
      if (x === null || y === null) return null;
      return operator === '/' ? Number(x) / Number(y) : calculate(operator, x, y, areIntegers);
    });
  };
}

/** Below, at or above zero; or NaN where either is NaN. Text is in the order of its code points. */
export function order(a: Scalar, b: Scalar): number {
  if (typeof a === 'string') return Buffer.compare(Buffer.from(a), Buffer.from(b as string));
  return a < b ? -1 : a > b ? 1 : a <= b ? 0 : NaN;
}

function areEqual(a: Scalar, b: Scalar): boolean {
  return a === b || (typeof a !== typeof b && order(a, b) === 0);
}

function requireComparable(a: Term, b: Term, refuse: Refuse): void {
  const [checked, other] = a.constant !== undefined || b.type === 'bytes' ? [b, a] : [a, b];
  if (other.type === 'any') return;
  const isText = other.type === 'text' || other.type === 'bytes';
  requireType(
    checked,
    isText ? ['text'] : NUMERIC,
    `${other.text} can be compared only with ${isText ? 'text' : 'numbers'}`,
    refuse,
  );
}

/** As in NumPy, a constant beside a float32 column is a float32, so that `x == 0.1` can hold. */
function roundedFor({ dtype }: Term, value: Scalar): Scalar {
  if (
    !dtype ||
    !isFloat(dtype) ||
    typeof value !== 'number' ||
    toPadValue(String(value), dtype) === undefined
  )
    return value;
  return numbersOf(scalarOf(dtype, value), 'float64')[0]!;
}

export function constantTerm(value: Scalar, type: Term['type'], text: string): Term {
  return {
    type,
    rank: 0,
    text,
    constant: value,
    evaluate: () => ({ levels: [], at: () => value }),
  };
}

/** A test of one value, which is true or false for a null too. */
function eachValueOrNull(term: Term, test: (value: Scalar | null) => boolean): Omit<Term, 'text'> {
  return eachPair(term, constantTerm(true, 'bool', 'true'), 'bool', test);
}

function comparison(test: (a: Scalar, b: Scalar) => boolean): Builder {
  return ([a, b], refuse) => {
    requireComparable(a!, b!, refuse);
    const beside = (term: Term, other: Term): Term =>
      term.constant === undefined
        ? term
        : constantTerm(roundedFor(other, term.constant), term.type, term.text);
    return eachPair(
      beside(a!, b!),
      beside(b!, a!),
      'bool',
      (x, y) => x !== null && y !== null && test(x, y),
    );
  };
}

function requireTruth(term: Term, name: string, refuse: Refuse): void {
  if (term.type !== 'bool' && term.type !== 'any')
    refuse(
      `${name} needs true or false, but ${term.text} holds ${describeType(term)}. Compare it with something.`,
    );
}

function logic(name: string, test: (a: boolean, b: boolean) => boolean): Builder {
  return ([a, b], refuse) => {
    for (const term of [a!, b!]) requireTruth(term, name, refuse);
    return eachPair(a!, b!, 'bool', (x, y) => test(x === true, y === true));
  };
}

/** `wanted` is false for `not in`, which does not hold for a null either. */
function membership(wanted: boolean): Builder {
  return ([item, ...container], refuse) => {
    for (const term of container) requireComparable(item!, term, refuse);
    const [list] = container;
    if (container.length !== 1 || list!.isListed) {
      const key = (value: Scalar): Scalar => (typeof value === 'boolean' ? Number(value) : value);
      const values = new Set(container.map(({ constant }) => key(roundedFor(item!, constant!))));
      return eachValueOrNull(item!, (value) => value !== null && values.has(key(value)) === wanted);
    }
    if (list!.rank === 0) {
      requireType(list!, ['text'], 'in needs a list or text on its right', refuse);
      return eachPair(
        item!,
        list!,
        'bool',
        (x, y) => x !== null && y !== null && (y as string).includes(x as string) === wanted,
      );
    }
    if (item!.rank > 0)
      refuse(
        `in needs one value before ${list!.text}, but ${item!.text} holds lists. Correct the expression.`,
      );
    const constant = item!.constant === undefined ? undefined : roundedFor(list!, item!.constant);
    return {
      type: 'bool',
      rank: 0,
      evaluate(rows) {
        const [items, lists] = [item!.evaluate(rows), list!.evaluate(rows)];
        const at = (row: number): boolean => {
          const value = constant ?? items.at(row);
          if (value === null || lists.levels[0]!.valid?.[row] === 0) return false;
          for (let [index, end] = valueRange(lists, row); index < end; index++) {
            const own = lists.at(index);
            if (own !== null && areEqual(own, value)) return wanted;
          }
          return !wanted;
        };
        return { levels: [], at };
      },
    };
  };
}

export const OPERATORS: Record<string, Builder> = {
  ...Object.fromEntries(['+', '-', '*', '/', '//', '%'].map((name) => [name, arithmetic(name)])),
  '==': comparison(areEqual),
  '!=': comparison((a, b) => !areEqual(a, b)),
  '<': comparison((a, b) => order(a, b) < 0),
  '<=': comparison((a, b) => order(a, b) <= 0),
  '>': comparison((a, b) => order(a, b) > 0),
  '>=': comparison((a, b) => order(a, b) >= 0),
  and: logic('and', (a, b) => a && b),
  or: logic('or', (a, b) => a || b),
  not([term], refuse) {
    requireTruth(term!, 'not', refuse);
    return eachValueOrNull(term!, (value) => value !== true);
  },
  in: membership(true),
  'not in': membership(false),
  // Of a list, it asks whether the list itself is missing.
  'is null': ([term]) => ({
    type: 'bool',
    rank: 0,
    evaluate(rows) {
      const { levels, at } = term!.evaluate(rows);
      return {
        levels: [],
        at: (row) => (levels[0] ? levels[0].valid?.[row] === 0 : at(row) === null),
      };
    },
  }),
};

// Checks an expression against the columns' types, and makes a function of batches from it.
import { counted, quoted } from '../../base/wording.js';
import { columnIn, type Batch } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { isFloat, isInteger } from '../../columns/dtype.js';
import { isNullRow } from '../../columns/rows.js';
import type { StepContext } from '../context.js';
import type { Fail } from '../kind.js';
import { FUNCTIONS } from './functions.js';
import { constantTerm, describeType, OPERATORS, type Refuse } from './operators.js';
import type { Expression } from './parse.js';
import type { ValueCounts } from './value-counts.js';
import { vectorOf, type Term } from './vector.js';

function typeOf({ dtype, untyped }: ColumnInfo): Term['type'] {
  if (untyped) return 'any';
  if (isFloat(dtype)) return 'float';
  if (isInteger(dtype)) return 'integer';
  return dtype === 'string' ? 'text' : (dtype as 'bytes' | 'bool');
}

function literalTerm({ value, isFloat: hasPoint }: Extract<Expression, { kind: 'literal' }>): Term {
  if (typeof value === 'string') return constantTerm(value, 'text', `the text ${quoted(value)}`);
  if (typeof value === 'boolean') return constantTerm(value, 'bool', String(value));
  return constantTerm(value, hasPoint ? 'float' : 'integer', String(value));
}

function countTerm(
  inputs: readonly Expression[],
  counts: ValueCounts,
  refuse: Refuse,
): Omit<Term, 'text'> {
  const [input] = inputs;
  if (inputs.length !== 1 || input?.kind !== 'column')
    return refuse('count takes the name of one column, as in count(item).');
  return {
    type: 'integer',
    rank: 0,
    evaluate({ batch, firstRow }) {
      const [own, column] = [
        counts.of(input.name, firstRow, batch.rows),
        columnIn(batch, input.name),
      ];
      return { levels: [], at: (row) => (isNullRow(column, row) ? null : own[row]!) };
    },
  };
}

export function compileExpression(
  whole: Expression,
  context: StepContext,
  counts: ValueCounts,
): Term {
  const refuse: Refuse = (problem) => {
    throw context.refusal(problem);
  };

  /** A list after `in` gives a term for each of its items. */
  function compile(expression: Expression): Term[] {
    if (expression.kind === 'literal') return [literalTerm(expression)];
    if (expression.kind === 'list')
      return expression.items.map((item) =>
        item.kind === 'literal'
          ? { ...literalTerm(item), isListed: true }
          : refuse(
              'the list after "in" holds only numbers or quoted text. Put quotes around each word.',
            ),
      );
    const { name } = expression;
    if (expression.kind === 'column') {
      const info = context.column(name);
      const evaluate: Term['evaluate'] = ({ batch }) => vectorOf(columnIn(batch, name));
      return [
        { type: typeOf(info), rank: info.rank, dtype: info.dtype, text: quoted(name), evaluate },
      ];
    }
    if (name === 'count')
      return [{ ...countTerm(expression.inputs, counts, refuse), text: 'count(...)' }];
    const inputs = expression.inputs.flatMap(compile);
    if (Object.hasOwn(OPERATORS, name))
      return [{ ...OPERATORS[name]!(inputs, refuse), text: `the result of ${name}` }];
    if (!Object.hasOwn(FUNCTIONS, name))
      refuse(
        `there is no function ${quoted(name)}. There are: ${[...Object.keys(FUNCTIONS), 'count'].join(', ')}.`,
      );
    const { inputs: wanted, build } = FUNCTIONS[name]!;
    if (!wanted.includes(inputs.length))
      refuse(
        `${name} takes ${[...wanted.slice(0, -1), counted(wanted.at(-1)!, 'argument')].join(' or ')}, not ${inputs.length}. Correct the expression.`,
      );
    return [{ ...build(inputs, refuse), text: `${name}(...)` }];
  }
  return compile(whole)[0]!;
}

/** The function gives a byte for each row, which is 1 where the expression is true. */
export function compileCondition(
  expression: Expression,
  context: StepContext,
  counts: ValueCounts,
): (batch: Batch, fail: Fail, firstRow: number) => Uint8Array {
  const term = compileExpression(expression, context, counts);
  if (term.rank > 0 || (term.type !== 'bool' && term.type !== 'any'))
    throw context.refusal(
      `the expression gives ${describeType(term)}, and must give one true or false for each row. ` +
        (term.rank > 0
          ? 'Take one value of the list with len, min, max, first or last.'
          : 'Compare it with something.'),
    );
  return (batch, fail, firstRow) => {
    const { at } = term.evaluate({ batch, fail, firstRow });
    const passes = new Uint8Array(batch.rows);
    for (let row = 0; row < batch.rows; row++) passes[row] = Number(at(row) === true);
    return passes;
  };
}

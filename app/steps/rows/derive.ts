// Makes columns from expressions. Each may use the columns that the ones before it have made.
import * as z from 'zod';
import { quoted } from '../../base/wording.js';
import { descend, type Column } from '../../columns/batch.js';
import { textValues } from '../../columns/builder.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { integerRange, type Dtype } from '../../columns/dtype.js';
import { valuesOf, type Values } from '../../columns/values.js';
import { byName, nonEmpty, writtenAs } from '../../config/forms.js';
import { COMMA_REMEDY } from '../../config/yaml.js';
import { castValues } from '../../values/cast.js';
import { checkValues } from '../check-values.js';
import type { StepContext } from '../context.js';
import { compileExpression } from '../expressions/compile.js';
import { expressionText, namesIn, parseExpression, type Scalar } from '../expressions/parse.js';
import { ValueCounts } from '../expressions/value-counts.js';
import type { Rows, Term } from '../expressions/vector.js';
import { defineStep } from '../kind.js';
import { narrowingFor } from '../made-floats.js';

const DTYPE_OF_TYPE = {
  integer: 'int64',
  float: 'float64',
  text: 'string',
  bool: 'bool',
  any: 'int64',
  bytes: 'bytes',
} as const;

/** YAML reads `1` or `true` as a value, and in braces it ends a value at its first comma. */
const definition = writtenAs(
  z.preprocess(
    (given: unknown) =>
      ['number', 'bigint', 'boolean'].includes(typeof given) ? String(given) : given,
    z
      .string(`expected an expression. ${COMMA_REMEDY}`)
      .refine(
        (text) => !/^[^"'`]*[([][^"'`)\]]*$/.test(text),
        `a bracket is not closed. ${COMMA_REMEDY}`,
      )
      .pipe(expressionText),
  ),
  z.union([z.string(), z.number(), z.boolean()]),
);

/** Stores `count` values. Where `at` gives undefined, it stores zero or empty text. */
function storeValues(
  dtype: Dtype,
  count: number,
  at: (index: number) => Scalar | undefined,
): Values {
  if (dtype === 'string')
    return textValues(
      dtype,
      Array.from({ length: count }, (_, index) => (at(index) ?? '') as string),
    );
  if (dtype === 'int64' || dtype === 'uint64') {
    const integers = new BigInt64Array(count);
    for (let index = 0; index < count; index++) integers[index] = BigInt(at(index) ?? 0);
    return valuesOf(dtype, integers);
  }
  const numbers = new Float64Array(count);
  for (let index = 0; index < count; index++) numbers[index] = Number(at(index) ?? 0);
  return dtype === 'bool'
    ? valuesOf(dtype, new Uint8Array(numbers))
    : castValues(valuesOf('float64', numbers), dtype);
}

function evaluate({ name, dtype }: ColumnInfo, term: Term, rows: Rows): Column {
  const vector = term.evaluate(rows);
  const levels = vector.levels.map(({ offsets, valid }) => ({
    offsets,
    valid: valid?.includes(0) ? valid : undefined,
  }));
  const valid = new Uint8Array(descend(levels, rows.batch.rows, 0, levels.length)).fill(1);
  const [least, most] = integerRange(dtype === 'uint64' ? dtype : 'int64');
  const tooLarge = new Set<number>();
  const values = storeValues(dtype, valid.length, (index) => {
    const value = vector.at(index);
    if (value === null) valid[index] = 0;
    else if (typeof value === 'bigint' && (value < least || value > most)) tooLarge.add(index);
    return value ?? undefined;
  });
  if (tooLarge.size > 0)
    checkValues(
      { levels },
      rows.batch.rows,
      rows.fail,
      (index) => tooLarge.has(index),
      () =>
        `${quoted(name)} would be beyond ${dtype}. Correct the expression, or multiply by 1.0 for a float.`,
    );
  return { name, dtype, levels, values, valid: valid.includes(0) ? valid : undefined };
}

/** A result that is one of a column's own values, as with `last`, keeps that column's type. */
function infoOf(name: string, term: Term, inputs: readonly ColumnInfo[]): ColumnInfo {
  const { rank, type } = term;
  const dtype = term.dtype ?? DTYPE_OF_TYPE[type];
  const { timeUnit, classNames, rounded = 0 } = (term.dtype && inputs[0]) || {};
  const deepest = rank > 0 ? inputs.find((info) => info.rank === rank) : undefined;
  const { sequenceAxes, features } = deepest ?? {};
  const traits = {
    timeUnit,
    classNames,
    sequenceAxes,
    features,
    ...(dtype === 'float64' && narrowingFor(inputs)),
  };
  return { name, dtype, rank, untyped: type === 'any', nans: 0, infinities: 0, rounded, ...traits };
}

function compileAll(
  definitions: ReadonlyMap<string, string>,
  context: StepContext,
  counts: ValueCounts,
): { info: ColumnInfo; term: Term }[] {
  const made = new Map<string, ColumnInfo>();
  const column = (name: string): ColumnInfo => made.get(name) ?? context.column(name);
  return [...definitions].map(([name, text]) => {
    const expression = parseExpression(text);
    const early = namesIn(expression, 'count').find((own) => made.has(own));
    if (early !== undefined)
      throw context.refusal(
        `count cannot take ${quoted(early)} in the step that makes it. Use a second derive.`,
      );
    const term = compileExpression(expression, { ...context, column }, counts);
    if (term.type === 'bytes')
      throw context.refusal(
        `${term.text} holds bytes, of which an expression can give only the len.`,
      );
    const info = infoOf(name, term, namesIn(expression).map(column));
    made.set(name, info);
    return { info, term };
  });
}

function namesCounted(definitions: ReadonlyMap<string, string>): string[] {
  return [
    ...new Set(
      [...definitions.values()].flatMap((text) => namesIn(parseExpression(text), 'count')),
    ),
  ];
}

export const derive = defineStep({
  name: 'derive',
  primitive: 'map',
  summary: 'Makes a column from an expression, or replaces the column of that name.',
  examples: ['derive: {rul: max(cycle) - cycle}', 'derive: {text: lower(text)}'],
  settings: nonEmpty(byName(definition, z.string().min(1)), 'expected a name and its expression'),
  columns(names, definitions) {
    for (const [name, text] of definitions) {
      names.read(...namesIn(parseExpression(text)));
      if (names.names.includes(name)) names.replace(name);
      else names.add(name);
    }
  },
  needsAllRows: (definitions) => namesCounted(definitions).length > 0,
  async prepare(definitions, context) {
    const counts = new ValueCounts(namesCounted(definitions), context.job);
    const compiled = compileAll(definitions, context, counts);
    try {
      if (counts.isNeeded) await counts.prepare(await context.allRows());
    } catch (error) {
      counts.close();
      throw error;
    }
    return {
      traits: new Map(compiled.map(({ info }) => [info.name, info])),
      map(batch, fail, firstRow) {
        const made: Column[] = [];
        for (const { info, term } of compiled) {
          // New columns come first, so that they hide the batch's columns of the same name.
          const columns = [...made, ...batch.columns];
          made.push(evaluate(info, term, { batch: { ...batch, columns }, fail, firstRow }));
        }
        return made;
      },
      close: () => counts.close(),
    };
  },
});

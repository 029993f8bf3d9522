// Parses the expressions of `filter` and `derive`. The text becomes a tree, and is never run as code.
import * as z from 'zod';
import { quoted } from '../../base/wording.js';
import { EXPRESSION_KEYWORDS } from '../../config/step-texts.js';
import { FIELD_CONTROLS } from '../kind.js';

/** An integer beyond 2^53 is a bigint. */
export type Scalar = number | bigint | string | boolean;

export type Expression =
  | { kind: 'literal'; value: Scalar; isFloat?: boolean }
  | { kind: 'column'; name: string }
  | { kind: 'list'; items: Expression[] }
  /** An operator is a call too, under its own spelling. */
  | { kind: 'call'; name: string; inputs: Expression[] };

const MOST_CHARACTERS = 100_000;
/** How deeply brackets may nest, and how many operators may follow each other. */
const MOST_DEPTH = 200;
const COMPARISONS = ['==', '!=', '<=', '>=', '<', '>'];
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '\\': '\\', '"': '"', "'": "'" };
const HINTS: Record<string, string> = {
  '=': 'To compare, write ==',
  '&': 'Write and',
  '|': 'Write or',
  '!': 'Write not',
  '"': 'Close the quote',
  "'": 'Close the quote',
  '`': 'Close the backtick',
  null: 'To test for it, write "is null" or "is not null"',
};
const TOKEN =
  /(?<number>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)|(?<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(?<quotedName>`(?:[^`]|``)*`)|(?<word>[\p{L}_][\p{L}\p{M}\p{N}_.]*)|[=!<>]=|\/\/|\S/gisu;

class SyntaxFault extends Error {}

function call(name: string, ...inputs: Expression[]): Expression {
  return { kind: 'call', name, inputs };
}

/** A bigint only where a number could not hold the integer. */
export function narrowInteger(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** Recursive descent, with a method for each level of precedence, the weakest first. */
class Parser {
  readonly #tokens: RegExpExecArray[];
  #next = 0;
  #depth = 0;

  constructor(text: string) {
    this.#tokens = [...text.matchAll(TOKEN)];
  }

  whole(): Expression {
    const expression = this.#or();
    if (this.#next < this.#tokens.length) this.#fail('an operator');
    return expression;
  }

  /** Takes the next token if it is one of `wanted`. Words may be in either case. */
  #take(...wanted: string[]): string | undefined {
    const token = this.#tokens[this.#next]?.[0].toLowerCase();
    if (token === undefined || !wanted.includes(token)) return undefined;
    this.#next++;
    return token;
  }

  #fail(expected: string): never {
    const token = this.#tokens[this.#next];
    if (!token) throw new SyntaxFault(`the expression ends where ${expected} should follow`);
    const hint = Object.hasOwn(HINTS, token[0]) ? `. ${HINTS[token[0]]}` : '';
    throw new SyntaxFault(
      `expected ${expected} at character ${token.index + 1}, not ${quoted(token[0])}${hint}`,
    );
  }

  #deeper<Result>(parse: () => Result): Result {
    if (++this.#depth > MOST_DEPTH)
      throw new SyntaxFault(
        `the expression is over ${MOST_DEPTH} operations deep. To test for many values, use "in" with a list`,
      );
    const result = parse();
    this.#depth--;
    return result;
  }

  #chain(operators: string[], operand: () => Expression, left = operand()): Expression {
    const operator = this.#take(...operators);
    if (operator === undefined) return left;
    return this.#deeper(() => this.#chain(operators, operand, call(operator, left, operand())));
  }

  #or(): Expression {
    return this.#chain(['or'], () => this.#chain(['and'], () => this.#not()));
  }

  #not(): Expression {
    return this.#take('not')
      ? call(
          'not',
          this.#deeper(() => this.#not()),
        )
      : this.#comparison();
  }

  #comparison(): Expression {
    const left = this.#sum();
    if (this.#take('is')) {
      const isNegated = this.#take('not');
      if (!this.#take('null')) this.#fail('null');
      return isNegated ? call('not', call('is null', left)) : call('is null', left);
    }
    if (this.#take('not'))
      return this.#take('in') ? call('not in', left, this.#container()) : this.#fail('in');
    return this.#take('in')
      ? call('in', left, this.#container())
      : (this.#comparisons(left) ?? left);
  }

  /** As in Python, `0 < x < 5` means `0 < x and x < 5`. */
  #comparisons(left: Expression): Expression | undefined {
    const operator = this.#take(...COMPARISONS);
    if (operator === undefined) return undefined;
    const right = this.#sum();
    const rest = this.#deeper(() => this.#comparisons(right));
    return rest ? call('and', call(operator, left, right), rest) : call(operator, left, right);
  }

  #container(): Expression {
    const opening = this.#take('[', '(');
    return opening
      ? { kind: 'list', items: this.#items(opening === '[' ? ']' : ')') }
      : this.#sum();
  }

  #items(closing: string): Expression[] {
    const items: Expression[] = [];
    while (!this.#take(closing)) {
      items.push(this.#deeper(() => this.#or()));
      if (this.#take(closing)) break;
      if (!this.#take(',')) this.#fail(`a comma or ${closing}`);
    }
    return items;
  }

  #sum(): Expression {
    return this.#chain(['+', '-'], () => this.#chain(['*', '/', '//', '%'], () => this.#signed()));
  }

  #signed(): Expression {
    if (!this.#take('-')) return this.#atom();
    const operand = this.#deeper(() => this.#signed());
    if (
      operand.kind === 'literal' &&
      (typeof operand.value === 'number' || typeof operand.value === 'bigint')
    )
      return { ...operand, value: -operand.value };
    return call('-', { kind: 'literal', value: 0 }, operand);
  }

  #atom(): Expression {
    if (this.#take('(')) {
      const inner = this.#deeper(() => this.#or());
      return this.#take(')') ? inner : this.#fail(')');
    }
    const { number, text, quotedName, word } = this.#tokens[this.#next]?.groups ?? {};
    if (
      !(number ?? text ?? quotedName ?? word) ||
      EXPRESSION_KEYWORDS.includes(word?.toLowerCase() ?? '')
    )
      this.#fail('a value');
    this.#next++;
    if (number)
      return /^\d+$/.test(number)
        ? { kind: 'literal', value: narrowInteger(BigInt(number)) }
        : { kind: 'literal', value: Number(number), isFloat: true };
    // Any other backslash stays, so that a pattern such as "\d+" needs no doubling.
    if (text)
      return {
        kind: 'literal',
        value: text.slice(1, -1).replace(/\\(.)/gs, (whole, own: string) => ESCAPES[own] ?? whole),
      };
    if (quotedName) return { kind: 'column', name: quotedName.slice(1, -1).replaceAll('``', '`') };
    if (/^(true|false)$/i.test(word!))
      return { kind: 'literal', value: word!.toLowerCase() === 'true' };
    return this.#take('(')
      ? { kind: 'call', name: word!, inputs: this.#items(')') }
      : { kind: 'column', name: word! };
  }
}

export function parseExpression(text: string): Expression {
  return new Parser(text).whole();
}

/** The columns that an expression names or, with `inside`, those that it gives to that function. */
export function namesIn(expression: Expression, inside?: string): string[] {
  if (expression.kind === 'column') return inside === undefined ? [expression.name] : [];
  if (expression.kind === 'literal') return [];
  if (expression.kind === 'list') return expression.items.flatMap((item) => namesIn(item, inside));
  const within = expression.name === inside ? undefined : inside;
  return [...new Set(expression.inputs.flatMap((input) => namesIn(input, within)))];
}

/** A setting that holds an expression. It stays text, so that a pipeline can pin it. */
export const expressionText = z
  .string('expected an expression')
  .max(MOST_CHARACTERS, { error: `expected at most ${MOST_CHARACTERS} characters`, abort: true })
  .check(({ value, issues }) => {
    try {
      parseExpression(value);
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error;
      issues.push({ code: 'custom', message: error.message, input: value });
    }
  })
  .register(FIELD_CONTROLS, { control: 'expression' });

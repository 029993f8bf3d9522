// Compiles a chat template, with the functions that transformers gives it.
import { Environment, Template } from '@huggingface/jinja';
import { messageOf } from '../../../base/errors.js';
import type { Json } from '../json.js';
import { markBlocks, PythonInterpreter, type Node } from './interpreter.js';
import { DICT, fromJson } from './values.js';

/** The template could not be parsed, or it failed or refused on some variables. */
export class TemplateError extends Error {}

export type Render = (variables: Record<string, Json>) => string;

/** The library does not export the classes of its values, so their types are described here. */
function define(
  scope: { setVariable(name: string, value: unknown): unknown },
  name: string,
  value: unknown,
): void {
  scope.setVariable(name, value);
}

/** As in Jinja's sandbox. */
const LONGEST_RANGE = 100_000;

function range(...bounds: number[]): number[] {
  const [start, stop, step = 1] = bounds.length === 1 ? [0, bounds[0]] : bounds;
  const length = Math.max(0, Math.ceil((stop! - start) / step));
  if (!(length <= LONGEST_RANGE)) throw new Error('a range is too long');
  return Array.from({ length }, (_, at) => start + at * step);
}

function strftime(date: Date, format: string): string {
  const named = (options: Intl.DateTimeFormatOptions): string =>
    date.toLocaleDateString('en-US', { timeZone: 'UTC', ...options });
  const [Y, m, d, H, M, S] = date.toISOString().split(/\D/) as [string, ...string[]];
  const fields: Record<string, string | undefined> = {
    Y,
    m,
    d,
    H,
    M,
    S,
    y: Y.slice(2),
    F: `${Y}-${m}-${d}`,
    T: `${H}:${M}:${S}`,
    '-d': String(Number(d)),
    '-m': String(Number(m)),
    b: named({ month: 'short' }),
    B: named({ month: 'long' }),
    a: named({ weekday: 'short' }),
    A: named({ weekday: 'long' }),
    '%': '%',
  };
  return format.replace(/%(-?.)/g, (code, key: string) => {
    if (fields[key] === undefined) throw new Error(`Hemline does not know the date code ${code}`);
    return fields[key];
  });
}

/** Jinja reads every line end as a line feed. The library knows `is true`, but not `is sameas true`. */
function parsable(source: string): string {
  return source
    .replace(/\r\n?/g, '\n')
    .replace(/ (is|is not) sameas[ (]+(true|false|none)\b(?:(?<=\(\w+)\))?/g, ' $1 $2');
}

function asTemplateError<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new TemplateError(messageOf(error).replace(/\.?\s*$/, ''));
  }
}

/** `constants` are variables of every rendering, and `now` is what the template takes for the present. */
export function compileTemplate(
  source: string,
  constants: Record<string, Json>,
  now: Date,
): Render {
  const program = asTemplateError(() =>
    markBlocks(new Template(parsable(source)).parsed as unknown as Node),
  );
  const dates = new Map<string, string>();
  const globals = new Environment();
  const builtIn = {
    true: true,
    false: false,
    none: null,
    True: true,
    False: false,
    None: null,
    range,
    raise_exception(message: string): never {
      throw new Error(message);
    },
    strftime_now(format: string): string {
      if (!dates.has(format)) dates.set(format, strftime(now, format));
      return dates.get(format)!;
    },
  };
  for (const [name, value] of Object.entries(builtIn)) globals.set(name, value);
  define(globals, 'dict', DICT);
  const scopeOf = (variables: Record<string, Json>, outer: Environment): Environment => {
    const scope = new Environment(outer);
    for (const [name, json] of Object.entries(variables)) define(scope, name, fromJson(json));
    return scope;
  };
  const shared = scopeOf(constants, globals);
  return (variables) =>
    asTemplateError(
      () => new PythonInterpreter().evaluate(program, scopeOf(variables, shared)).value as string,
    );
}

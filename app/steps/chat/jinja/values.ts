// The Jinja library's values, and how Python prints, compares and serializes them.
import { Environment } from '@huggingface/jinja';
import type { Json } from '../json.js';

/** `value` is an array of values for a list, and a Map of them for a mapping. */
export interface Value {
  type: string;
  value: unknown;
  __bool__(): { value: boolean };
}

/** The library does not export the classes of its values, so each is taken from an example. */
function makerFor(example: unknown): (value: unknown) => Value {
  const Class = new Environment().set('example', example).constructor as new (
    own: unknown,
  ) => Value;
  return (value) => new Class(value);
}

export const makeString = makerFor('');
export const makeBoolean = makerFor(true);
export const makeInteger = makerFor(1);
export const makeList = makerFor([]);
const makeMapping = makerFor({});
const makeFloat = makerFor(0.5);
const NONE = makerFor(null)(null);

/** Python's `dict`. Its keyword arguments come as one more mapping. */
export const DICT = makerFor(() => null)((mappings: Value[]) =>
  makeMapping(new Map(mappings.flatMap(({ value }) => [...(value as Map<string, Value>)]))),
);

export function fromJson(json: Json): Value {
  if (typeof json === 'string') return makeString(json);
  if (json instanceof Map) {
    const entries = new Map<string, Value>();
    for (const [key, item] of json) entries.set(key, fromJson(item));
    return makeMapping(entries);
  }
  if (Array.isArray(json)) return makeList(json.map(fromJson));
  if (typeof json === 'bigint')
    return makeInteger(Number.isSafeInteger(Number(json)) ? Number(json) : json);
  if (typeof json === 'number') return makeFloat(json);
  return json === null ? NONE : makeBoolean(json);
}

export function isString(own: Value): own is Value & { value: string } {
  return own.type === 'StringValue';
}

export function isUndefined(own: Value): boolean {
  return own.type === 'UndefinedValue';
}

/** What a loop goes through. Undefined if Python cannot iterate over the value. */
export function itemsOf(own: Value): Value[] | undefined {
  const { value } = own;
  if (Array.isArray(value)) return value as Value[];
  if (value instanceof Map) return [...value.keys()].map(makeString);
  if (isString(own)) return Array.from(own.value, makeString);
  return isUndefined(own) ? [] : undefined;
}

export function areEqual({ value: left }: Value, { value: right }: Value): boolean {
  if (Array.isArray(left) && Array.isArray(right))
    return (
      left.length === right.length && left.every((item: Value, at) => areEqual(item, right[at]))
    );
  if (left instanceof Map && right instanceof Map)
    return (
      left.size === right.size &&
      [...(left as Map<string, Value>)].every(
        ([key, item]) => right.has(key) && areEqual(item, right.get(key)),
      )
    );
  const [a, b] = [left, right].map((own) => (typeof own === 'boolean' ? Number(own) : own));
  return a === b;
}

function floatText(float: number): string {
  const [digits, exponent] = float.toExponential().split('e') as [string, string];
  if (Number(exponent) < -4 || Number(exponent) >= 16)
    return `${digits}e${exponent[0]}${exponent.slice(1).padStart(2, '0')}`;
  return Object.is(float, -0) ? '-0.0' : Number.isInteger(float) ? `${float}.0` : String(float);
}

interface Notation {
  words: [none: string, no: string, yes: string];
  quote: (text: string) => string;
  indent?: string;
  separators: [items: string, key: string];
  sortsKeys?: boolean;
}

function write(own: Value, notation: Notation, margin = '\n'): string {
  const { words, quote, indent, separators, sortsKeys } = notation;
  const { type, value } = own;
  const inner = margin + indent;
  const enclosed = (opening: string, items: string[], closing: string): string =>
    indent === undefined || items.length === 0
      ? opening + items.join(separators[0]) + closing
      : opening + inner + items.join(separators[0] + inner) + margin + closing;
  if (Array.isArray(value))
    return enclosed(
      '[',
      value.map((item: Value) => write(item, notation, inner)),
      ']',
    );
  if (value instanceof Map) {
    const keys = [...value.keys()] as string[];
    const member = (key: string): string =>
      quote(key) + separators[1] + write(value.get(key), notation, inner);
    return enclosed('{', (sortsKeys ? keys.toSorted() : keys).map(member), '}');
  }
  if (isString(own)) return quote(own.value);
  if (type === 'FloatValue') return floatText(value as number);
  if (type === 'IntegerValue') return String(value);
  if (value === null || typeof value === 'boolean')
    return words[value === null ? 0 : value ? 2 : 1];
  throw new Error('a value that is not defined cannot be written as JSON');
}

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' };

function hex(character: string, digits: number): string {
  return character.codePointAt(0)!.toString(16).padStart(digits, '0');
}

function pythonQuote(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/[\\'\p{C}]|(?! )\p{Z}/gu, (own) => {
    if (own === "'") return quote === own ? "\\'" : own;
    const [letter, digits] = own.length > 1 ? ['U', 8] : own > '\xff' ? ['u', 4] : ['x', 2];
    return ESCAPES[own] ?? `\\${letter}${hex(own, digits)}`;
  });
  return quote + escaped + quote;
}

const PYTHON: Notation = {
  words: ['None', 'False', 'True'],
  quote: pythonQuote,
  separators: [', ', ': '],
};

/** As Python's `str` gives it. */
export function textOf(own: Value): string {
  if (isString(own)) return own.value;
  return isUndefined(own) ? '' : write(own, PYTHON);
}

/** As Python's `json.dumps` gives it, with these keyword arguments. */
export function jsonText(own: Value, options: ReadonlyMap<string, Value> = new Map()): string {
  const given = options.get('indent')?.value ?? undefined;
  const indent = typeof given === 'number' ? ' '.repeat(given) : (given as string | undefined);
  const separators = (options.get('separators')?.value as Value[] | null)?.map(textOf);
  const isAscii = options.get('ensure_ascii')?.value === true;
  return write(own, {
    words: ['null', 'false', 'true'],
    quote: (text) =>
      JSON.stringify(text).replace(/[\x7f-\uffff]/g, (unit) =>
        isAscii ? `\\u${hex(unit, 4)}` : unit,
      ),
    indent,
    separators: (separators as [string, string]) ?? [indent === undefined ? ', ' : ',', ': '],
    sortsKeys: options.get('sort_keys')?.value === true,
  });
}

/** The characters for which Python's `isspace` holds. JavaScript's are not quite the same. */
const WHITE_SPACE =
  '\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';

/** `method` is strip, lstrip or rstrip. */
export function strip(text: string, method = 'strip', characters = WHITE_SPACE): string {
  let [start, end] = [0, text.length];
  if (method !== 'rstrip') while (start < end && characters.includes(text[start]!)) start++;
  if (method !== 'lstrip') while (start < end && characters.includes(text[end - 1]!)) end--;
  return text.slice(start, end);
}

// JSON as Python reads it, which is how a chat template must see it: 1.0 is a float and 1 is not,
// integers keep all their digits, and keys keep their order.
import { parse } from 'yaml';
import { NotALiteral, PythonToJson } from '../../sources/json/python-literal.js';

/** An integer is a bigint, and a number is a float. */
export type Json = null | boolean | bigint | number | string | Json[] | JsonObject;
export type JsonObject = Map<string, Json>;

/** Undefined where JSON.parse may have changed a number or the order of some keys. */
function withMaps(value: unknown): Json | undefined {
  if (typeof value === 'number') return undefined;
  if (typeof value !== 'object' || value === null) return value as Json;
  if (Array.isArray(value)) {
    const items = value.map(withMaps);
    return items.includes(undefined) ? undefined : (items as Json[]);
  }
  const object: JsonObject = new Map();
  for (const [key, item] of Object.entries(value)) {
    const own = /^\d/.test(key) ? undefined : withMaps(item);
    if (own === undefined) return undefined;
    object.set(key, own);
  }
  return object;
}

/** Undefined if the text is not JSON. */
export function parseJson(text: string): Json | undefined {
  let plain: unknown;
  try {
    plain = JSON.parse(text);
  } catch {
    return undefined;
  }
  // JSON is YAML, whose parser loses nothing but is much slower.
  const options = { schema: 'json', intAsBigInt: true, mapAsMap: true, uniqueKeys: false };
  return plain === null ? null : (withMaps(plain) ?? (parse(text, options) as Json));
}

/** JSON, or a Python literal, which is how pandas writes a list of dicts into a cell. */
export function parseCell(text: string): Json | undefined {
  try {
    const asJson = (): string =>
      new PythonToJson().push(Buffer.from(text).toString('latin1'), true);
    return parseJson(text) ?? parseJson(Buffer.from(asJson(), 'latin1').toString());
  } catch (error) {
    if (error instanceof NotALiteral) return undefined;
    throw error;
  }
}

export function objectOf(entries: Record<string, Json>): JsonObject {
  return new Map(Object.entries(entries));
}

/** A copy with `change` applied to every string, keys included. */
export function mapStrings(value: Json, change: (text: string) => string): Json {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!(value instanceof Map)) return value;
  return new Map([...value].map(([key, item]) => [change(key), mapStrings(item, change)]));
}

export function someString(value: Json, test: (text: string) => boolean): boolean {
  if (typeof value === 'string') return test(value);
  if (Array.isArray(value)) return value.some((item) => someString(item, test));
  if (value instanceof Map)
    for (const [key, item] of value) if (test(key) || someString(item, test)) return true;
  return false;
}

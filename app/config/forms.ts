// The forms that a setting can take: one value or a list, for all columns or by name.
import * as z from 'zod';

/**
 * Maps a schema that preprocesses its input to a schema of the form written in a pipeline file. The
 * JSON Schema is generated from the written forms.
 */
export const WRITTEN_FORMS = new WeakMap<object, z.ZodType>();

export function writtenAs<Schema extends z.ZodType>(schema: Schema, written: z.ZodType): Schema {
  WRITTEN_FORMS.set(schema, written);
  return schema;
}

/** A list or a mapping that may not be empty. `refine` alone would lose its written form. */
export function nonEmpty<Schema extends z.ZodType<readonly unknown[] | Map<string, unknown>>>(
  schema: Schema,
  message: string,
): Schema {
  return writtenAs(
    schema.refine((items) => [...items].length > 0, message),
    schema,
  );
}

export type ByName<Value> = Record<string, Value> | ReadonlyMap<string, Value>;

/** A setting for every column, for named ones, or for both. */
export interface PerColumn<Value> {
  all?: Value;
  named: Map<string, Value>;
}

export function isPlainObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A mapping with fixed keys, or with keys that are no user's names. YAML gives it as a Map. */
export function plainObject<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodType<z.output<Schema>, z.input<Schema>> {
  const parsed = z.preprocess(
    (input: z.input<Schema>) =>
      input instanceof Map ? Object.fromEntries(input as Map<string, unknown>) : input,
    schema,
  );
  return writtenAs(parsed, schema);
}

// Maps, because a column may have any name: `__proto__`, or digits that an object would reorder.
export function byName<Value extends z.ZodType>(
  value: Value,
  key = z.string(),
): z.ZodType<Map<string, z.output<Value>>, ByName<z.input<Value>>> {
  const parsed = z.preprocess(
    (input: ByName<z.input<Value>>) =>
      isPlainObject(input) && !(input instanceof Map) ? new Map(Object.entries(input)) : input,
    z.map(key, value, 'expected a mapping from names to values'),
  );
  return writtenAs(parsed, z.record(key, value));
}

type PerColumnInput<Value> = Value | ByName<Value> | readonly (Value | ByName<Value>)[];

export function perColumn<Value extends z.ZodType>(
  value: Value,
): z.ZodType<PerColumn<z.output<Value>>, PerColumnInput<z.input<Value>>> {
  const parsed = z.preprocess(
    (input: PerColumnInput<z.input<Value>>) => {
      const items: unknown[] = [input].flat();
      const named = items
        .filter(isPlainObject)
        .flatMap((item) => (item instanceof Map ? [...item] : Object.entries(item)));
      const all = items.filter((item) => !isPlainObject(item));
      return { all: all.length > 1 ? all : all[0], named: new Map(named) };
    },
    z.object({ all: value.optional(), named: z.map(z.string(), value) }),
  );
  const one = z.union([value, z.record(z.string(), value)]);
  return writtenAs(parsed, z.union([one, z.array(one)]));
}

export function oneOrMore<Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item>[], z.input<Item> | readonly z.input<Item>[]> {
  const parsed = z.preprocess(
    (input: z.input<Item> | readonly z.input<Item>[]) => [input].flat(),
    z.array(item),
  );
  return writtenAs(parsed, z.union([item, z.array(item)]));
}

export function mapValues<Value, Result>(
  map: ReadonlyMap<string, Value>,
  change: (value: Value) => Result,
): Map<string, Result> {
  return new Map([...map].map(([name, value]) => [name, change(value)]));
}

/** The shortest form that `perColumn` reads back. */
export function writtenPerColumn<Value, Written>(
  { all, named }: PerColumn<Value>,
  write: (value: Value) => Written,
): PerColumnInput<Written> {
  if (all === undefined) return mapValues(named, write);
  return named.size === 0 ? write(all) : [write(all), mapValues(named, write)];
}

/** A string that is equal for equal values. Unlike plain JSON, it handles Maps and bigints. */
export function fingerprint(value: unknown): string {
  return JSON.stringify(value ?? null, (_, item: unknown) => {
    if (typeof item === 'bigint') return `${item}n`;
    return item instanceof Map ? [...(item as Map<string, unknown>)] : item;
  });
}

import { native, type Parsed, type ReadOptions } from '../../system/native.js';

/**
 * Parses rows that another source has serialized as JSON objects, so that they get the same type
 * inference as a JSON file.
 */
export function parseJsonTexts(texts: readonly string[], options: ReadOptions): Promise<Parsed> {
  const spans = new Int32Array(texts.length * 2);
  let end = 0;
  for (const [row, text] of texts.entries())
    spans.set([end, (end += Buffer.byteLength(text))], row * 2);
  return native().parseJsonRows(Buffer.from(texts.join('')), options, spans, []);
}

/** `members` are keys with the JSON of their values. */
export function objectText(members: Iterable<readonly [string, string]>): string {
  return `{${Array.from(members, ([key, text]) => `${JSON.stringify(key)}:${text}`).join()}}`;
}

/** Writes a whole float with `.0`, so that it is parsed back as a float. */
export function floatText(value: number): string {
  return Object.is(value, -0)
    ? '-0.0'
    : Number.isInteger(value) && Math.abs(value) < 1e21
      ? `${value}.0`
      : String(value);
}

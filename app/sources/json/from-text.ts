import { native, type Parsed, type ReadOptions } from '../../system/native.js';

/** Types rows that another source has spelt as JSON objects, by the rules of every JSON file. */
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

/** A float that is whole keeps its point, and so its type. */
export function floatText(value: number): string {
  return Object.is(value, -0)
    ? '-0.0'
    : Number.isInteger(value) && Math.abs(value) < 1e21
      ? `${value}.0`
      : String(value);
}

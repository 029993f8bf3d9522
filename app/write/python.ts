// Python source, from data and from the templates that ship with Hemline.
import { readFileSync } from 'node:fs';
import { installedPath } from '../system/installation.js';

export const LINE_WIDTH = 100;

export type Literal =
  | null
  | string
  | number
  | bigint
  | boolean
  | Uint8Array
  | Literal[]
  | Map<Literal, Literal>
  | { [key: string]: Literal };

/** Python source for a value. A string is written in ASCII, and can never end its own quotes. */
export function literal(value: Literal): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number' && Object.is(value, -0)) return '-0.0';
  if (typeof value === 'number' && !Number.isFinite(value)) return `float("${value}")`;
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  if (value instanceof Uint8Array) return `bytes.fromhex("${Buffer.from(value).toString('hex')}")`;
  if (typeof value === 'string') {
    const escape = (character: string): string =>
      `\\U${character.codePointAt(0)!.toString(16).padStart(8, '0')}`;
    return `"${value.replace(/["\\]/g, '\\$&').replace(/[^ -~]/gu, escape)}"`;
  }
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(([key, item]) => `${literal(key)}: ${literal(item)}`).join(', ')}}`;
}

export function block(open: string, items: readonly string[], close: string, indent = ''): string {
  return items.length === 0
    ? open + close
    : `${open}\n${items.map((item) => `${indent}    ${item},\n`).join('')}${indent}${close}`;
}

/** A dict with a line for each of its entries. */
export function mapping(name: string, entries: ReadonlyMap<string, Literal>): string {
  const lines = [...entries].map(([key, value]) => `${literal(key)}: ${literal(value)}`);
  return `${name} = ${block('{', lines, '}')}`;
}

/** Python source for a value, over several lines where one would be too long. */
function spread(value: Literal, indent = '', taken = 0): string {
  const line = literal(value);
  const fits = indent.length + taken + line.length < LINE_WIDTH;
  if (fits || typeof value !== 'object' || value === null || value instanceof Uint8Array)
    return line;
  const inner = `${indent}    `;
  if (Array.isArray(value))
    return block(
      '[',
      value.map((item) => spread(item, inner)),
      ']',
      indent,
    );
  const entries = (value instanceof Map ? [...value] : Object.entries(value)).map(([key, item]) => {
    const name = `${literal(key)}: `;
    return name + spread(item, inner, name.length);
  });
  return block('{', entries, '}', indent);
}

export function constant(name: string, value: Literal): string {
  return `${name} = ${spread(value, '', name.length + 3)}`;
}

/**
 * A triple-quoted Python literal that keeps the line breaks of `text`. Single quotes are escaped,
 * so the text cannot end the literal early.
 */
export function longLiteral(text: string): string {
  const lines = text.split('\n').map((line) =>
    literal(line)
      .slice(1, -1)
      .replace(/\\(.)|'/g, respell),
  );
  return `'''\\\n${lines.join('\n')}'''`;
}

/** Converts escapes for a single-quoted literal: `'` gains a backslash and `"` loses its own. */
function respell(found: string, escaped?: string): string {
  return escaped === '"' ? escaped : found === "'" ? String.raw`\'` : found;
}

/**
 * Fills in a template, whose sections lie between the lines `# <name>` and `# </name>`. The
 * sections named in `kept` stay, the others are removed, and `spec` replaces the section called
 * "spec".
 */
export function fromTemplate(
  file: string,
  kept: readonly string[],
  spec: readonly string[],
): string {
  let text = readFileSync(installedPath(file), 'utf8');
  const part = /^ *# <(?!spec>)(\w+)>\n([^]*?)^ *# <\/\1>\n/m;
  while (part.test(text))
    text = text.replace(part, (_, name: string, body: string) => (kept.includes(name) ? body : ''));
  // The spec holds user text, so it goes in last, where it cannot be mistaken for a section marker.
  return `${text.trimEnd()}\n`.replace(
    /^# <spec>\n[^]*?^# <\/spec>\n/m,
    () => `${spec.join('\n')}\n`,
  );
}

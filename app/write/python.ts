// Python source, from data and from the templates that ship with Hemline.
import { readFileSync } from 'node:fs';
import { installedPath } from '../system/installation.js';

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

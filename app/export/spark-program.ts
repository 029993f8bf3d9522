// Joins the modules in spark_job/ into one file, since that is what spark-submit takes.
import { block, fromTemplate, literal, type Literal } from '../write/python.js';

/** In dependency order. Once joined, the modules' top-level names share one namespace. */
// prettier-ignore
const MODULES = [
  'plan', 'faults', 'columns', 'tally', 'locations', 'files', 'pieces', 'batches',
  'json_values', 'json_rows', 'json_lines', 'parquet_values', 'parquet',
  'shapes', 'routes', 'shares', 'wire', 'features', 'packs', 'shards', 'writer', 'tasks',
  'cluster', 'ledger', 'notices', 'texts', 'documents', 'commit', 'driver', 'command',
] as const;
const PACKAGES = /^(google_crc32c|numpy|pyarrow|pyspark)\b/;
const LINE_WIDTH = 100;

/** Matches a module's docstring and imports. User-supplied text only ever appears after them. */
const OPENING = /^"""([^]*?)"""\n((?:\n|import .*\n|from \S+ import (?:\([^)]*\)|.*)\n)*)/;

/** Merges the imports of all the modules, omitting their imports of one another. */
function joinImports(imports: string): string {
  const whole = new Set(imports.match(/(?<=^import ).*/gm));
  const names = new Map<string, string[]>();
  for (const [, module, listed] of imports.matchAll(/^from ([a-z]\S*) import (.*)/gm))
    names.set(module!, [...new Set([...(names.get(module!) ?? []), ...listed!.split(', ')])]);
  const section = (installed: boolean): string => {
    const among = (modules: Iterable<string>): string[] =>
      [...modules].filter((module) => PACKAGES.test(module) === installed).toSorted();
    return [
      ...among(whole).map((module) => `import ${module}`),
      ...among(names.keys()).map(
        (module) => `from ${module} import ${names.get(module)!.toSorted().join(', ')}`,
      ),
    ].join('\n');
  };
  return ['from __future__ import annotations', section(false), section(true)].join('\n\n');
}

/** `specs` gives, for each module, the lines that replace its `# <spec>` block. */
export function sparkProgram(specs: { [Module in (typeof MODULES)[number]]?: string[] }): string {
  const read = (module: string, spec: string[] = []): string =>
    fromTemplate(`app/export/spark_job/${module}.py`, [], spec);
  let imports = '';
  const bodies = MODULES.map((module) => {
    const text = read(module, specs[module]);
    const [opening, purpose, own] = OPENING.exec(text)!;
    imports += own;
    return `# ${'-'.repeat(LINE_WIDTH - 2)}\n# ${purpose}\n\n${text.slice(opening.length)}`;
  });
  return [`${read('__init__')}\n${joinImports(imports)}\n`, ...bodies].join('\n\n');
}

/** Python source for a value, over several lines where one would be too long. */
export function spread(value: Literal, indent = '', taken = 0): string {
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

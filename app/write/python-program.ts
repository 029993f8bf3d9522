// Joins Python modules into one file, which needs nothing of Hemline's.
import { existsSync } from 'node:fs';
import { installedPath } from '../system/installation.js';
import { fromTemplate, LINE_WIDTH } from './python.js';

/** The modules in these folders import each other by their bare names. */
const FOLDERS = ['app/write', 'app/export', 'app/export/prepare'];
/** These modules only stand for what the caller writes. */
const PLACEHOLDERS = ['spec', 'pinned'];
const PACKAGES =
  /^(google_crc32c|jinja2|numpy|PIL|pyarrow|pyspark|soundfile|tensorflow|tokenizers|torch)\b/;

/** Matches a module's docstring and imports. User-supplied text only ever appears after them. */
const OPENING = /^"""([^]*?)"""\n((?:\n|import .*\n|from \S+ import (?:\([^)]*\)|.*)\n)*)/;

export interface PythonModule {
  docstring: string;
  imports: string;
  body: string;
}

export function splitModule(text: string): PythonModule {
  const [opening, docstring, imports] = OPENING.exec(text)!;
  return { docstring: docstring!, imports: imports!, body: text.slice(opening.length) };
}

function fileOf(module: string): string | undefined {
  return FOLDERS.map((folder) => `${folder}/${module}.py`).find((file) =>
    existsSync(installedPath(file)),
  );
}

/** Merges the imports of all the modules, omitting their imports of one another. */
export function joinImports(modules: readonly PythonModule[]): string {
  const imports = modules.map((module) => module.imports).join('');
  const whole = new Set(imports.match(/(?<=^import ).*/gm));
  const names = new Map<string, string[]>();
  for (const [, module, listed] of imports.matchAll(/^from ([a-zA-Z]\S*) import ([^#\n]*\w)/gm))
    if (!fileOf(module!))
      names.set(module!, [...new Set([...(names.get(module!) ?? []), ...listed!.split(', ')])]);
  const section = (installed: boolean): string => {
    const among = (own: Iterable<string>): string[] =>
      [...own].filter((module) => PACKAGES.test(module) === installed).toSorted();
    return [
      ...among(whole).map((module) => `import ${module}`),
      ...among(names.keys()).map(
        (module) => `from ${module} import ${names.get(module)!.toSorted().join(', ')}`,
      ),
    ].join('\n');
  };
  return ['from __future__ import annotations', section(false), section(true)].join('\n\n');
}

/** A module's code, under a heading that says what it is for. */
export function underHeading({ docstring, body }: Omit<PythonModule, 'imports'>): string {
  return `# ${'-'.repeat(LINE_WIDTH - 2)}\n# ${docstring}\n\n${body}`;
}

/**
 * One file with the docstring of the first of `modules`, then `spec`, and then the code of those
 * modules and of all that they import. `kept` names the sections that stay. The code is in no order
 * of dependency, so a module may use another's names only within its functions.
 */
export function pythonProgram(
  modules: readonly string[],
  kept: readonly string[],
  spec: readonly string[],
): string {
  const names = new Set(modules);
  const found: PythonModule[] = [];
  for (const name of names) {
    found.push(splitModule(fromTemplate(fileOf(name)!, kept, [])));
    for (const [, own] of found.at(-1)!.imports.matchAll(/^from (\w+) import/gm))
      if (fileOf(own!) && !PLACEHOLDERS.includes(own!)) names.add(own!);
  }
  const [main, ...others] = found as [PythonModule];
  const opening = [`"""${main.docstring}"""`, joinImports(found), spec.join('\n'), main.body];
  return [opening.join('\n\n'), ...others.map(underHeading)].join('\n\n');
}

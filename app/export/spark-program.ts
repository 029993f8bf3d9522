// Joins the modules in spark_job/ into one file, since that is what spark-submit takes.
import { joinImports, splitModule, underHeading } from '../write/python-program.js';
import { fromTemplate } from '../write/python.js';

/** In dependency order. Once joined, the modules' top-level names share one namespace. */
// prettier-ignore
const MODULES = [
  'plan', 'faults', 'columns', 'tally', 'locations', 'files', 'pieces', 'batches',
  'json_values', 'json_rows', 'json_lines', 'parquet_values', 'parquet',
  'shapes', 'routes', 'shares', 'wire', 'features', 'packs', 'shards', 'writer', 'tasks',
  'context', 'cluster', 'ledger', 'notices', 'texts', 'documents', 'commit', 'driver', 'command',
] as const;

function read(module: string, spec: string[] = []): string {
  return fromTemplate(`app/export/spark_job/${module}.py`, [], spec);
}

/** `specs` gives, for each module, the lines that replace its `# <spec>` block. */
export function sparkProgram(specs: { [Module in (typeof MODULES)[number]]?: string[] }): string {
  const modules = MODULES.map((module) => splitModule(read(module, specs[module])));
  return [`${read('__init__')}\n${joinImports(modules)}\n`, ...modules.map(underHeading)].join(
    '\n\n',
  );
}

/** The short job that runs Hemline's own parts. */
export function sparkPartsProgram(spec: string[]): string {
  const [context, job] = [splitModule(read('context')), splitModule(read('parts', spec))];
  return [
    `"""${job.docstring}"""`,
    `${joinImports([context, job])}\n`,
    context.body,
    job.body,
  ].join('\n\n');
}

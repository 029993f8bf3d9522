// `export prepare`: one Python file that does a folder's steps and layout on new examples.
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import { listed } from '../../base/wording.js';
import type { Config } from '../../config/schema.js';
import type { Manifest } from '../../folder/manifest.js';
import { pinnedSteps, type PinnedStep } from '../../folder/pinned-steps.js';
import { readManifest } from '../../folder/read-manifest.js';
import { parseSteps, withPaths } from '../../steps/parse.js';
import type { Job } from '../../system/job.js';
import { pythonProgram, underHeading } from '../../write/python-program.js';
import { block } from '../../write/python.js';
import { layoutSpec } from './python-layout.js';
import { PASSED_OVER, StepWriter } from './python-steps.js';

/** New examples come as they are after the last of these. */
const MAKING_EXAMPLES = ['sequence', 'join', 'explode'];

function refusal(kinds: readonly string[]): DataError {
  return new DataError(
    `prepare.py cannot do ${listed([...new Set(kinds)])}, as it knows only the steps that work on one example by itself. Export a pipeline without that, and do it in your own code.`,
  );
}

/** Tokenizers come last among the transforms, since the tags that they spread must be ids by then. */
function inRunOrder(steps: readonly PinnedStep[]): PinnedStep[] {
  const lastColumns = steps
    .filter(({ kind, at }) => kind === 'tokenize' && at[0] === 'transforms')
    .map(({ at }) => at[1]);
  const isLast = ({ at }: PinnedStep): number =>
    Number(at[0] === 'transforms' && lastColumns.includes(at[1]));
  return steps.toSorted((a, b) => isLast(a) - isLast(b));
}

async function writeSteps(
  folder: string,
  manifest: Manifest,
  config: Config,
  job: Job,
): Promise<StepWriter> {
  const all = inRunOrder(pinnedSteps(manifest));
  const first = all.findLastIndex(({ kind }) => MAKING_EXAMPLES.includes(kind)) + 1;
  const refused = [
    ...(first === 0 && config.shape.size > 0 ? ['shape'] : []),
    ...(first === 0 && manifest.unpadded ? ['unpad'] : []),
  ];
  const writer = new StepWriter(job);
  for (const { kind, settings, changed } of all.slice(first)) {
    if (PASSED_OVER.includes(kind)) continue;
    const [step] = parseSteps([{ [kind]: settings }]);
    const located = withPaths(step!, (file) => path.resolve(folder, file));
    if (!(await writer.add(located, changed))) refused.push(kind);
  }
  if (refused.length > 0) throw refusal(refused);
  return writer;
}

export async function prepareSource(folder: string, config: Config, job: Job): Promise<string> {
  const manifest = await readManifest(folder);
  const { plan } = manifest;
  const { calls, modules, sections, constants } = await writeSteps(folder, manifest, config, job);
  if (plan.packing) sections.add('pack');
  if (plan.columns.some(({ jagged }) => jagged.length > 0)) sections.add('jagged');
  const program = pythonProgram(
    ['prepare_batch', ...modules],
    [...sections],
    [
      ...layoutSpec(manifest, config),
      '\n\n@cache',
      'def _steps() -> list[Any]:',
      `    return ${block('[', calls, ']', '    ')}\n`,
    ],
  );
  if (constants.size === 0) return program;
  const body = [...constants].map(([source, name]) => `${name} = ${source}\n`).join('');
  return `${program}\n\n${underHeading({ docstring: 'What the steps learned or read.', body })}`;
}

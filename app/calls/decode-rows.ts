// For `head`: token ids as text, with the trained parts between marks.
import path from 'node:path';
import { UsageError } from '../base/errors.js';
import { parseConfig } from '../config/schema.js';
import { mapTransformPaths } from '../config/transforms.js';
import type { Manifest } from '../folder/manifest.js';
import { compileSteps } from '../steps/compile.js';
import type { Step } from '../steps/kind.js';
import { mapStepPaths } from '../steps/parse.js';
import { tokenDecoders } from '../steps/tokens/decode.js';
import type { Job } from '../system/job.js';
import type { Cell } from '../values/cell.js';

/** The steps that made an output folder. */
export function stepsOfFolder(folder: string, { steps = [], transforms = [] }: Manifest): Step[] {
  const locate = (file: string): string => path.resolve(folder, file);
  const byColumn = new Map(transforms.map((own) => [own.column, own.steps]));
  return compileSteps(
    parseConfig({
      steps: mapStepPaths(steps, locate),
      transform: mapTransformPaths(byColumn, locate),
    }),
  );
}

/** Changes the rows. A column of labels goes, since the marks in its ids show the same. */
export async function decodeRows(
  rows: readonly Map<string, Cell>[],
  steps: readonly Step[],
  job: Job,
): Promise<void> {
  const decoders = await tokenDecoders(steps, job);
  if (decoders.length === 0)
    throw new UsageError(
      '--decode shows the ids of tokenize or chat as text, and no column has those. Add such a step, or leave out --decode.',
    );
  for (const row of rows)
    for (const decoder of decoders) {
      const { ids, labels } = decoder;
      const parts = await decoder.decode(
        row.get(ids),
        labels === undefined ? labels : row.get(labels),
      );
      if (!parts) continue;
      row.set(ids, parts.map(({ text, isTrained }) => (isTrained ? `⟦${text}⟧` : text)).join(''));
      if (labels !== undefined) row.delete(labels);
    }
}

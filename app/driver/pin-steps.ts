// The steps that have run, back in the settings that they came from and with all that they learned.
import { isInteger } from '../columns/dtype.js';
import type { Transform } from '../config/transforms.js';
import type { StepColumns, Unpadded } from '../folder/manifest.js';
import { stepKey } from '../folder/pinned-steps.js';
import type { Applied } from '../steps/applied.js';
import { transformOf } from '../steps/errors.js';
import { columnOfStep } from '../steps/kind.js';
import { itemOf, withPaths } from '../steps/parse.js';
import type { ShapeSettings } from '../steps/tensors/shape.js';
import { unpaddedBy } from '../steps/tensors/unpad.js';

export interface PinnedSteps {
  steps: Record<string, unknown>[];
  transform: Map<string, Transform[]>;
  unpadded: Unpadded[];
  shapes: ShapeSettings[];
}

/** The kinds for which the loader or prepare.py needs more than their settings. */
const DESCRIBED_KINDS = ['vocab', 'multi-hot', 'window', 'image'];

export function describeStepColumns({ steps }: Applied): Record<string, StepColumns> | undefined {
  const described = new Map<string, StepColumns>();
  const counts = new Map<string | undefined, number>();
  for (const step of steps.filter(({ from }) => from === 'steps' || from === 'transform')) {
    const { from, kind, input, changed } = step;
    const column = from === 'steps' ? undefined : columnOfStep(step);
    const index = counts.get(column) ?? 0;
    counts.set(column, index + 1);
    if (!DESCRIBED_KINDS.includes(kind.name)) continue;
    const readsIntegers = input.every((own) => isInteger(own.dtype) || !changed.includes(own.name));
    described.set(stepKey(index, column), { changed, readsIntegers });
  }
  return described.size > 0 ? Object.fromEntries(described) : undefined;
}

/** `locate` is applied to the path of each file that a step reads. */
export function pinSteps({ steps }: Applied, locate: (path: string) => string): PinnedSteps {
  const from = (setting: string) =>
    steps.filter((step) => step.from === setting).map((step) => withPaths(step, locate));
  const transform = new Map<string, Transform[]>();
  for (const step of from('transform')) {
    const column = columnOfStep(step)!;
    transform.set(column, [...(transform.get(column) ?? []), transformOf(step)]);
  }
  return {
    steps: from('steps').map(itemOf),
    transform,
    unpadded: from('unpad').flatMap(({ settings }) => unpaddedBy(settings)),
    shapes: from('shape').map(({ settings }) => settings as ShapeSettings),
  };
}

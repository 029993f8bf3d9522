// The steps that have run, back in the settings that they came from and with all that they learned.
import type { Transform } from '../config/transforms.js';
import type { Unpadded } from '../folder/manifest.js';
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

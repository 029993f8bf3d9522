import type { Draft } from '../config/draft.js';
import { mapTransformPaths } from '../config/transforms.js';
import { mapStepPaths } from '../steps/parse.js';

/** The same settings, with `change` applied to each path. */
export function mapPaths(draft: Draft, change: (path: string) => string): Draft {
  return {
    ...draft,
    sources: draft.sources.map(change),
    foundIn: draft.foundIn.map(change),
    steps: mapStepPaths(draft.steps, change),
    transform: mapTransformPaths(draft.transform, change),
    output: draft.output === undefined ? undefined : change(draft.output),
    split: new Map(
      [...draft.split].map(([name, part]) => [
        name,
        typeof part === 'number' ? part : part.map(change),
      ]),
    ),
  };
}

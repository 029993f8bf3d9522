import { parseConfig, type Settings } from '../config/schema.js';
import { mapTransformPaths } from '../config/transforms.js';

/** A pipeline with `locate` applied to each path that it reads. `where` names it in a message. */
export async function withPaths(
  settings: Settings,
  locate: (path: string) => string,
  where?: string,
): Promise<Settings> {
  const { sources, foundIn, split, steps, transform } = parseConfig(settings, where);
  return {
    ...settings,
    sources: sources.map(locate),
    ...(foundIn.length > 0 && { foundIn: foundIn.map(locate) }),
    ...(steps.length > 0 && {
      steps: (await import('../steps/parse.js')).mapStepPaths(steps, locate, where),
    }),
    ...(transform.size > 0 && { transform: mapTransformPaths(transform, locate) }),
    ...(split.size > 0 && {
      split: new Map(
        [...split].map(([name, part]) => [
          name,
          typeof part === 'number' ? part : part.map(locate),
        ]),
      ),
    }),
  };
}

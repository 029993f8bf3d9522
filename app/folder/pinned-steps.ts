// The steps that made a folder's columns, as its manifest holds them.
import type { Manifest, StepColumns } from './manifest.js';

export interface PinnedStep extends Partial<StepColumns> {
  kind: string;
  /** A mapping, or the value of the kind's short form. */
  settings: unknown;
  /** The keys that lead from the top of the manifest to `settings`. */
  at: (string | number)[];
}

/** The key of a step in the manifest's `stepColumns`. */
export function stepKey(index: number, transformedColumn?: string): string {
  return transformedColumn === undefined ? String(index) : `${transformedColumn}/${index}`;
}

/** A folder's own steps and transforms, in the order in which they ran. */
export function pinnedSteps({ steps = [], transforms = [], stepColumns }: Manifest): PinnedStep[] {
  return [
    ...steps.map((item, index) => {
      const [kind, settings] = Object.entries(item)[0]!;
      return { kind, settings, at: ['steps', index, kind], ...stepColumns?.[stepKey(index)] };
    }),
    ...transformSteps('transforms', transforms, stepColumns),
  ];
}

/** The steps that had made the columns of the output folders that were its sources. */
export function inheritedSteps({ inherited = [] }: Manifest): PinnedStep[] {
  return transformSteps('inherited', inherited);
}

function transformSteps(
  key: string,
  transforms: NonNullable<Manifest['transforms']>,
  stepColumns?: Manifest['stepColumns'],
): PinnedStep[] {
  return transforms.flatMap(({ column, steps }, place) =>
    steps.map(({ kind, ...settings }, index) => ({
      kind,
      settings: { column, ...settings },
      at: [key, place, 'steps', index],
      ...stepColumns?.[stepKey(index, column)],
    })),
  );
}

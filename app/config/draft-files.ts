// Edits of the files that a draft reads. A file is either a source or held out for a split.
import type { Config } from './schema.js';

type Files = Pick<Config, 'sources' | 'split'>;
/** The files of each split that has some of its own. */
export type HeldOut = Map<string, string[]>;

export function heldOutOf({ split }: Pick<Config, 'split'>): HeldOut {
  return new Map(
    [...split].filter((entry): entry is [string, string[]] => typeof entry[1] !== 'number'),
  );
}

/** Puts `change(path)` in the place of each file, or leaves the file out where that is undefined. */
export function mapFiles<Own extends Files>(
  draft: Own,
  change: (path: string) => string | undefined,
): Own {
  const changed = (paths: string[]): string[] => [
    ...new Set(paths.flatMap((path) => change(path) ?? [])),
  ];
  const split = [...draft.split]
    .map(([name, part]) => [name, typeof part === 'number' ? part : changed(part)] as const)
    .filter(([, part]) => typeof part === 'number' || part.length > 0);
  return { ...draft, sources: changed(draft.sources), split: new Map(split) };
}

export function withoutFiles<Own extends Files>(draft: Own, paths: readonly string[]): Own {
  const unwanted = new Set(paths);
  return mapFiles(draft, (path) => (unwanted.has(path) ? undefined : path));
}

/** A file that is held out stays so. */
export function withSources<Own extends Files>(draft: Own, paths: readonly string[]): Own {
  const held = new Set([...heldOutOf(draft).values()].flat());
  const added = paths.filter((path) => !held.has(path));
  return { ...draft, sources: [...new Set([...draft.sources, ...added])] };
}

/** Moves files into splits, from wherever they were. */
export function withHeldOut<Own extends Files>(draft: Own, files: HeldOut): Own {
  const rest = withoutFiles(draft, [...files.values()].flat());
  const held = heldOutOf(rest);
  const grown = [...files].map(
    ([name, paths]) => [name, [...(held.get(name) ?? []), ...paths]] as [string, string[]],
  );
  return { ...rest, split: new Map([...rest.split, ...grown]) };
}

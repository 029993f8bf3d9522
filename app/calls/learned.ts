// An output's pipeline marks what its steps learned with the split that they learned it under, and
// the runner learns again under another. This keeps those marks true when the files change.
import { realpathSync } from 'node:fs';
import { TRAINING_SPLIT } from '../base/conventions.js';
import { HemlineError } from '../base/errors.js';
import { fingerprint, mapValues } from '../config/forms.js';
import { parseConfig, type Config, type Settings } from '../config/schema.js';
import type { Transform } from '../config/transforms.js';
import { describeDraw } from '../plan/split-draw.js';
import { listSource } from '../sources/files/list.js';
import { kindNamed } from '../steps/list.js';
import { itemOf, parseSteps, withSettings } from '../steps/parse.js';
import { Job } from '../system/job.js';

interface Learner {
  learned?: string | false;
  first?: number;
  unknown?: unknown;
}

/** Sets `learned` in every step and transform that learns, unless `markOf` gives undefined. */
function withMarks(
  saved: Settings,
  markOf: (settings: Learner, kind: string) => Learner['learned'],
): Settings {
  const { steps, transform } = parseConfig(saved);
  const changeOf = (settings: unknown, kind: string): Learner | undefined => {
    const learned = kindNamed(kind)?.learns && markOf(settings as Learner, kind);
    return learned === undefined ? undefined : { learned };
  };
  const chains = mapValues(transform, (chain) =>
    chain.map((own) => ({ ...own, ...changeOf(own, own.kind) }) as Transform),
  );
  return {
    ...saved,
    ...(transform.size > 0 && { transform: chains }),
    ...(steps.length > 0 && {
      steps: parseSteps(steps).map((step) => {
        const change = changeOf(step.settings, step.kind.name);
        return change ? itemOf(withSettings(step, change)) : steps[step.index]!;
      }),
    }),
  };
}

/**
 * The first release wrote no marks. Statistics and a vocabulary of words nearly always were learned.
 * Classes look just like a vocabulary from a file, whose ids must stay, and they leak nothing.
 */
export function withGuessedMarks(saved: Settings): Settings {
  const draw = describeDraw(parseConfig(saved));
  return withMarks(saved, ({ first, unknown }, kind) =>
    kind === 'normalize' || (first === 2 && unknown === 1) ? draw : undefined,
  );
}

async function filesIn(sources: readonly string[], config: Config): Promise<string[]> {
  const files: string[] = [];
  for (const source of sources) {
    // The job itself reports a source that cannot be listed.
    const found = await listSource(source, config, new Job()).catch((error: unknown) => {
      if (error instanceof HemlineError) return [];
      throw error;
    });
    for (const { path } of found) files.push(realpathSync(path));
  }
  return files;
}

function pathsOfSplits({ split }: Config, test: (name: string) => boolean): string[] {
  return [...split].flatMap(([name, part]) => (typeof part !== 'number' && test(name) ? part : []));
}

/** `changed` is `saved` with other settings, among which may be other files. */
export async function withMarksForFiles(saved: Settings, changed: Settings): Promise<Settings> {
  const [before, after] = [parseConfig(saved), parseConfig(changed)];
  const isTraining = (name: string): boolean => name === TRAINING_SPLIT;
  const [trained, training] = [before, after].map((config) => [
    ...config.sources,
    ...pathsOfSplits(config, isTraining),
  ]) as [string[], string[]];
  const [wasHeldOut, heldOut] = [before, after].map((config) =>
    pathsOfSplits(config, (name) => !isTraining(name)),
  ) as [string[], string[]];
  if (fingerprint([trained, wasHeldOut]) === fingerprint([training, heldOut])) return changed;
  const learnedFrom = new Set(await filesIn(trained, before));
  const meets = async (sources: string[]): Promise<boolean> =>
    (await filesIn(sources, after)).some((file) => learnedFrom.has(file));
  if (await meets(heldOut))
    return withMarks(changed, ({ learned }) => learned && 'from files that are now held out');
  // On other files altogether, what was learned is simply given, under any split.
  return (await meets(training)) ? changed : withMarks(changed, ({ learned }) => learned && false);
}

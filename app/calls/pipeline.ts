import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { UsageError } from '../base/errors.js';
import { parseConfig, splitShares, type Settings } from '../config/schema.js';
import { keysWhere, SETTING_KEYS, SETTINGS } from '../config/settings/table.js';
import { decodeSettings } from '../config/yaml.js';
import { withPaths } from '../driver/pipeline-paths.js';
import { realTarget } from '../folder/destination.js';
import { recoverFolder } from '../folder/staging.js';
import { inputPath, isAddress, withHome } from '../system/local-path.js';
import { explained } from '../system/os-errors.js';
import { noticesOfChanges } from './run-notices.js';

/** A pipeline's settings, with its paths made relative to the working folder. */
export function readPipeline(named: string): Promise<Settings> {
  const file = inputPath(named);
  return explained(async () => {
    await recoverFolder(path.dirname(file));
    const settings = decodeSettings(await readFile(file, 'utf8'), file);
    const { output, steps, transform } = parseConfig(settings, file);
    const folder = realTarget(path.dirname(file));
    const resolve = (given: string): string => {
      const name = existsSync(path.join(folder, given)) ? given : withHome(given);
      if (path.isAbsolute(name) || isAddress(name)) return name;
      const relative = path.relative('.', path.join(folder, name)) || '.';
      return withHome(relative) === relative ? relative : `.${path.sep}${relative}`;
    };
    // The first release named no edition. Its outputs set both of these keys, and people seldom do.
    const isFirstEdition = settings.axes && settings.strategy && settings.edition === undefined;
    const resolved: Settings = {
      split: new Map(),
      ...(await withPaths(settings, resolve, file)),
      ...(isFirstEdition && { edition: 1 }),
      output: output && resolve(output),
    };
    const mayLearn = isFirstEdition && steps.length + transform.size > 0;
    return mayLearn ? (await import('./learned.js')).withGuessedMarks(resolved) : resolved;
  }, file);
}

/** The saved settings, less those that `changes` outdate and those of another strategy. */
function withoutOutdated(saved: Settings, changes: Settings): Settings {
  const given = SETTING_KEYS.filter((key) => changes[key] !== undefined);
  const strategy =
    changes.strategy ??
    given.map((key) => SETTINGS[key].flag && SETTINGS[key].strategy).findLast(Boolean) ??
    saved.strategy;
  const outdated = [
    ...given.flatMap((key) => {
      const { outdates = [] } = SETTINGS[key];
      return typeof outdates === 'function' ? outdates(changes[key], saved) : outdates;
    }),
    ...keysWhere((setting) => strategy && (setting.strategy ?? strategy) !== strategy),
  ];
  const kept = { ...saved, strategy };
  for (const key of outdated) delete kept[key];
  // Widths that are chosen again are as many as before.
  if (saved.widths && !kept.widths && !outdated.includes('buckets'))
    kept.buckets = [saved.widths].flat().length;
  return kept;
}

/** Which files to read. New sources replace all the saved ones, and new shares the saved shares. */
function chooseFiles(saved: Settings, changes: Settings): Settings {
  const before = parseConfig(saved);
  const after = parseConfig({ sources: changes.sources, split: changes.split });
  const replaced = after.sources.length > 0;
  const kept = [...before.split].filter(([, part]) =>
    typeof part === 'number' ? splitShares(after).length === 0 : !replaced,
  );
  const clash = splitShares(after).find(([name]) => kept.some(([other]) => other === name));
  if (clash) {
    throw new UsageError(
      `--split: the pipeline gives ${clash[0]} files of its own. Give its share another name.`,
    );
  }
  return {
    sources: replaced ? after.sources : before.sources,
    foundIn: replaced ? undefined : saved.foundIn,
    split: new Map([...kept, ...after.split]),
    splitByName: changes.splitByName ?? (replaced || before.splitByName),
  };
}

/**
 * A pipeline's settings, in which each of `changes` replaces the saved one, and `steps` add to its
 * own. What the user should know of the result is added to `notices`.
 */
export async function changePipeline(
  saved: Settings,
  { steps, ...changes }: Settings,
  notices: string[] = [],
): Promise<Settings> {
  const given: Settings = Object.fromEntries(
    Object.entries(changes).filter(([, value]) => value !== undefined),
  );
  let pipeline = saved;
  if (given.columns && saved.sourceTypes && saved.steps)
    pipeline = (await import('./fewer-columns.js')).withFewerColumns(saved, given.columns, notices);
  if (steps?.length) pipeline = (await import('./added-steps.js')).withAddedSteps(pipeline, steps);
  if (given.transform)
    pipeline = (await import('./changed-transforms.js')).withoutOutdatedPins(
      pipeline,
      given.transform,
    );
  const changed = {
    ...withoutOutdated(pipeline, given),
    ...given,
    ...chooseFiles(pipeline, given),
  };
  notices.push(...noticesOfChanges(pipeline, changed, given));
  if (!changed.steps && !changed.transform) return changed;
  return (await import('./learned.js')).withMarksForFiles(pipeline, changed);
}

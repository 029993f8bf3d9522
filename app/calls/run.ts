import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { parseConfig, splitShares, type Settings } from '../config/schema.js';
import { decodeSettings } from '../config/yaml.js';
import type { JobOptions } from '../job.js';
import { realTarget, recoverFolder } from '../write/folder.js';
import { convert, type Converted } from './convert.js';
import { explained } from './explained.js';

/** A pipeline's settings, with its paths made relative to the working folder. */
export function readPipeline(file: string): Promise<Settings> {
  return explained(async () => {
    await recoverFolder(path.dirname(file));
    const settings = decodeSettings(await readFile(file, 'utf8'), file);
    const { sources, output, split } = parseConfig(settings, file);
    const folder = realTarget(path.dirname(file));
    const resolve = (name: string): string =>
      path.isAbsolute(name) ? name : path.relative('.', path.join(folder, name)) || '.';
    return {
      ...settings,
      sources: sources.map(resolve),
      output: output && resolve(output),
      split: new Map(
        [...split].map(([name, part]) => [
          name,
          typeof part === 'number' ? part : part.map(resolve),
        ]),
      ),
    };
  }, file);
}

/** Drops what a pipeline fixed that would contradict `changes`. */
function makeRoom(saved: Settings, changes: Settings): Settings {
  const settings = { ...saved };
  const unbucketed = (changes.strategy ?? 'bucket') !== 'bucket';
  if (unbucketed || changes.widths || changes.buckets || changes.bucketBy || changes.multipleOf) {
    delete settings.otherWidths;
    delete settings.widths;
    if (unbucketed || changes.widths) delete settings.buckets;
    else if (saved.widths) settings.buckets = [saved.widths].flat().length;
    if (unbucketed) delete settings.bucketBy;
  }
  const config = parseConfig(saved);
  const hasSources = [changes.sources ?? []].flat().length > 0;
  if (hasSources) settings.split = new Map(splitShares(config));
  else if (changes.split) {
    const kept = [...config.split].filter(([, part]) => typeof part !== 'number');
    return {
      ...settings,
      ...changes,
      sources: saved.sources,
      split: new Map([...kept, ...parseConfig({ split: changes.split }).split]),
    };
  }
  return { ...settings, ...changes, sources: hasSources ? changes.sources : saved.sources };
}

/**
 * The main job, from a pipeline.yaml. Each setting in `changes` replaces the file's. Other
 * `sources` replace all its files, and get its dtypes, shapes and widths.
 */
export async function run(
  pipeline: string,
  changes: Settings = {},
  options?: JobOptions,
): Promise<Converted> {
  const given = Object.fromEntries(
    Object.entries(changes).filter(([, value]) => value !== undefined),
  );
  return convert(makeRoom(await readPipeline(pipeline), given), options);
}

import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { UsageError } from '../base/errors.js';
import { parseConfig, splitShares, type Settings } from '../config/schema.js';
import { mapTransformPaths } from '../config/transforms.js';
import { decodeSettings } from '../config/yaml.js';
import { realTarget } from '../folder/destination.js';
import { recoverFolder } from '../folder/staging.js';
import { explained } from '../system/os-errors.js';

/** A pipeline's settings, with its paths made relative to the working folder. */
export function readPipeline(file: string): Promise<Settings> {
  return explained(async () => {
    await recoverFolder(path.dirname(file));
    const settings = decodeSettings(await readFile(file, 'utf8'), file);
    const { sources, output, split, transform } = parseConfig(settings, file);
    const folder = realTarget(path.dirname(file));
    const resolve = (name: string): string =>
      path.isAbsolute(name) ? name : path.relative('.', path.join(folder, name)) || '.';
    return {
      ...settings,
      sources: sources.map(resolve),
      ...(transform.size > 0 && { transform: mapTransformPaths(transform, resolve) }),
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

/** The saved settings, less those about buckets that `changes` would contradict. */
function withoutStaleBuckets(saved: Settings, changes: Settings): Settings {
  const { buckets, widths, bucketBy, bucketCost, otherWidths: _, ...rest } = saved;
  if (changes.buckets ?? changes.widths ?? changes.bucketBy ?? changes.bucketCost)
    rest.strategy = 'bucket';
  if ((changes.strategy ?? 'bucket') !== 'bucket') return rest;
  if (changes.widths) return { ...rest, bucketBy };
  if (!(
    changes.buckets ??
    changes.bucketBy ??
    changes.bucketCost ??
    changes.length ??
    changes.multipleOf
  ))
    return saved;
  return { ...rest, bucketBy, bucketCost, buckets: widths ? [widths].flat().length : buckets };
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
    split: new Map([...kept, ...after.split]),
    splitByName: changes.splitByName ?? (replaced || before.splitByName),
  };
}

/** A pipeline's settings, in which each of `changes` replaces the saved one. */
export function changePipeline(pipeline: Settings, changes: Settings): Settings {
  const given = Object.fromEntries(
    Object.entries(changes).filter(([, value]) => value !== undefined),
  );
  const saved = { ...pipeline };
  if (changes.dtype) delete saved.detected;
  // That is the default, except for a percentile.
  if (changes.length !== undefined && saved.overflow === 'error') delete saved.overflow;
  if (changes.unpadBy) delete saved.unpadValue;
  if (changes.overlap) delete saved.overflow;
  if ((changes.overflow ?? 'split') !== 'split') delete saved.overlap;
  if (changes.maxSegments) given.strategy ??= 'pack';
  if (changes.maxSegments ?? changes.length) delete saved.segmentSlots;
  const changed = { ...withoutStaleBuckets(saved, given), ...given, ...chooseFiles(saved, given) };
  return changed.strategy === saved.strategy
    ? changed
    : { ...changed, maxSegments: changes.maxSegments, segmentSlots: undefined };
}

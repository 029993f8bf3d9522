// Carries a window's settings over to newly opened files, by comparing their first rows with those
// of the earlier files.
import { existsSync } from 'node:fs';
import { TRAINING_SPLIT } from '../base/conventions.js';
import { HemlineError } from '../base/errors.js';
import { isSelected } from '../columns/names.js';
import { pathsOf, withHistogram, type Draft } from '../config/draft.js';
import { isDefault, parseConfig, writtenSettings, type Settings } from '../config/schema.js';
import { TABLE_SETTINGS } from '../config/settings/reading.js';
import { withDataset } from '../driver/open.js';
import { findFiles } from '../sources/files/splits.js';
import { Job } from '../system/job.js';
import { outputPath } from '../system/local-path.js';
import { explained } from '../system/os-errors.js';
import type { Input, Output } from './api.js';
import { forOtherColumns, forUnrelatedData, type Ranks } from './fitting-settings.js';

/** The settings that say how a file's bytes become columns. */
const PARSING = ['format', 'sheet', ...TABLE_SETTINGS] as const;
/** The end of the output folders that Hemline proposes. */
const PROPOSED_OUTPUT = /tfrecords(-\d+)?$/;

interface Glance {
  ranks: Ranks;
  /** The columns that hold text. */
  texts: Set<string>;
  /** The first row could not be read like the others, as happens to a header that is taken for data. */
  hasOddFirstRow: boolean;
}

async function unlessMistaken<Result>(act: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await explained(act);
  } catch (error) {
    if (error instanceof HemlineError) return undefined;
    throw error;
  }
}

/** The columns of the first rows, or undefined if those cannot be read. */
function glance(draft: Draft, parsing: Settings): Promise<Glance | undefined> {
  return unlessMistaken(async () => {
    const fixed = { splitByName: false, badRows: 'skip', threads: 1 } as const;
    const config = parseConfig({ ...parsing, ...fixed, sources: pathsOf(draft) });
    const job = new Job({}, 1);
    const needs = { values: true, rows: 1 };
    return withDataset(await findFiles(config, job), config, job, needs, (dataset) => {
      const columns = dataset.applied?.sourceColumns ?? dataset.columns;
      return {
        ranks: new Map(columns.map(({ name, rank }) => [name, rank])),
        texts: new Set(columns.flatMap(({ name, dtype }) => (dtype === 'string' ? name : []))),
        hasOddFirstRow: /\b(line|row) 1$/.test(dataset.skippedRows[0]?.place ?? ''),
      };
    });
  });
}

function sharedColumns(earlier: Ranks, now?: Glance): number {
  return [...earlier.keys()].filter((name) => now?.ranks.has(name)).length;
}

/** Whether the earlier way of parsing suits the new files at least as well as detection does. */
function parsesAlike(earlier: Glance, same?: Glance, detected?: Glance): boolean {
  if (!same || !detected) return !detected;
  // Given names fit any table. A header that they make into data turns its numbers into text.
  const hasNewText = [...same.texts].some(
    (name) => earlier.ranks.has(name) && !earlier.texts.has(name),
  );
  const shared = sharedColumns(earlier.ranks, same);
  const sharedIfDetected = sharedColumns(earlier.ranks, detected);
  if (shared > sharedIfDetected) return !hasNewText && !same.hasOddFirstRow;
  return shared > 0 && shared === sharedIfDetected;
}

/** The new files, with the shares that they leave room for and an output that the user chose. */
async function withFiles(before: Draft, fresh: Draft): Promise<Draft> {
  const { sources, foundIn } = fresh;
  const { output = '' } = before;
  const files = await unlessMistaken(() =>
    findFiles(parseConfig({ sources, split: fresh.split }), new Job()),
  );
  const placed = new Set([...fresh.split.keys(), ...(files ?? []).map(({ split }) => split)]);
  if (!fresh.split.has(TRAINING_SPLIT)) placed.delete(TRAINING_SPLIT);
  const shares = [...before.split].filter(([, part]) => typeof part === 'number');
  const clashes = shares.some(([name]) => placed.has(name));
  const isChosen = output !== '' && !PROPOSED_OUTPUT.test(output);
  return {
    ...before,
    sources,
    foundIn,
    split: new Map([...(clashes ? [] : shares), ...fresh.split]),
    ...(clashes && { stratify: undefined, keepTogether: undefined }),
    // Turning it off was consent to merge the earlier files, or their splits had been placed by hand.
    splitByName: true,
    output: isChosen && !existsSync(outputPath(output)) ? output : fresh.output,
    name: undefined,
    overwrite: false,
  };
}

export async function carryOver({
  fresh,
  lastRead,
  ...input
}: Input<'carry'>): Promise<Output<'carry'>> {
  const before = withHistogram(input.before, false);
  const parsing = writtenSettings(before, PARSING);
  const earlier =
    (await glance(before, parsing)) ?? (lastRead && (await glance(lastRead, parsing)));
  const same = await glance(fresh, parsing);
  const isParsedByHand = PARSING.some((key) => !isDefault(before, key));
  const detected = isParsedByHand ? await glance(fresh, {}) : same;
  const keepsParsing = earlier ? parsesAlike(earlier, same, detected) : !!same || !detected;
  const now = keepsParsing ? same : detected;
  const moved = {
    ...(await withFiles(before, fresh)),
    ...(!keepsParsing && Object.fromEntries(PARSING.map((key) => [key, fresh[key]]))),
  };
  // The settings wait for files that cannot be read to be mended.
  if (!now) return { draft: moved, likeness: 'unknown', leftOut: [] };

  // A pipeline whose sources are missing still says which columns they had.
  const named = before.columns?.map((name) => [name, now.ranks.get(name) ?? 0] as const);
  const ranks = earlier?.ranks ?? new Map(named ?? now.ranks);
  const kept = [...ranks].filter(([name, rank]) => now.ranks.get(name) === rank).length;
  const isSame = kept === ranks.size && kept === now.ranks.size;
  const isRelated = kept * 2 >= ranks.size;
  const draft = forOtherColumns(isRelated ? moved : forUnrelatedData(moved), ranks, now.ranks);
  const leftOut = [...now.ranks.keys()].filter(
    (name) => !ranks.has(name) && !isSelected(name, draft.columns),
  );
  return { draft, likeness: isSame ? 'same' : isRelated ? 'related' : 'unrelated', leftOut };
}

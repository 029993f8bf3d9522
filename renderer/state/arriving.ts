// What becomes of the open files and their settings when other files arrive.
import { listed, quoted } from '../../app/base/wording.js';
import { mapFiles, withSources } from '../../app/config/draft-files.js';
import { pathsOf, type Draft } from '../../app/config/draft.js';
import { lostSettings } from '../../app/config/lost-settings.js';
import { SETTING_KEYS } from '../../app/config/settings/table.js';
import type { Output } from '../../app/session/api.js';
import { baseName } from '../host/paths.js';

/** The new files are read alone, together with the open ones, or in place of those of their names. */
export type Placing = 'alone' | 'added' | 'swapped';

export interface Arrival {
  before: Draft;
  /** The new files. */
  paths: string[];
  carried: Output<'carry'>;
}

const LISTED_KEYS = SETTING_KEYS.filter((key) => key !== 'output' && key !== 'overwrite');

function namesOf(paths: readonly string[]): string {
  return listed(paths.map(baseName), 3);
}

function namesakes(draft: Draft, path: string): string[] {
  return [...new Set(pathsOf(draft))].filter((own) => baseName(own) === baseName(path));
}

/**
 * A dropped file takes the place of the open one of its name, as when it has been mended. One more
 * file joins a set of them, unless it is unrelated. Anything else is opened alone.
 */
export function placingOfDrop({ before, paths, carried: { likeness } }: Arrival): Placing {
  if (likeness === 'unrelated' || before.histogram) return 'alone';
  if (paths.every((path) => namesakes(before, path).length === 1)) return 'swapped';
  const joinsSet = paths.length === 1 && pathsOf(before).length > 1;
  return joinsSet ? 'added' : 'alone';
}

export function draftAfter({ before, paths, carried }: Arrival, placing: Placing): Draft {
  if (placing === 'added') return withSources(before, paths);
  if (placing === 'alone') return carried.draft;
  const { sources, split, splitByName, name, stratify, keepTogether } = mapFiles(
    before,
    (own) => paths.find((path) => baseName(path) === baseName(own)) ?? own,
  );
  const shares = carried.likeness === 'same' && { stratify, keepTogether };
  return { ...carried.draft, sources, split, splitByName, name, ...shares };
}

/** What to tell the user, if anything, and the other placings to offer. */
export function describeArrival(
  arrival: Arrival,
  placing: Placing,
): { text: string; lost: string[]; others: [Placing, label: string][] } | undefined {
  const { before, paths, carried } = arrival;
  const [names, earlier] = [namesOf(paths), pathsOf(before)];
  const after = draftAfter(arrival, placing);
  const lost = lostSettings(before, after, LISTED_KEYS);
  const isNew = !paths.some((path) => earlier.includes(path));
  const others: [Placing, string][] = [];
  if (
    placing !== 'added' &&
    isNew &&
    ['same', 'related'].includes(carried.likeness) &&
    !before.histogram
  )
    others.push(['added', 'Read both']);
  if (placing !== 'alone' && pathsOf(after).length > paths.length)
    others.push(['alone', `Read only ${names}`]);
  const leftOut = placing === 'added' ? [] : carried.leftOut;
  if (lost.length + others.length + leftOut.length === 0) return undefined;
  const text = {
    alone: `Opened ${names} in place of ${namesOf(earlier)}.`,
    added: `Added ${names} to ${namesOf(earlier)}.`,
    swapped: `Opened ${names} in place of what had the same name.`,
  }[placing];
  const more =
    leftOut.length > 0 ? ` New, and left out by Columns: ${listed(leftOut.map(quoted))}.` : '';
  return { text: text + more, lost, others };
}

// What a user should know when flags or other sources meet a saved pipeline.
import { listed, quoted } from '../base/wording.js';
import { isSelected } from '../columns/names.js';
import { parseConfig, splitShares, type Config, type Settings } from '../config/schema.js';
import { flagOf } from '../config/settings/table.js';
import { drawsByKey } from '../plan/split-draw.js';

const BY_COLUMN = ['dtype', 'shape', 'unpadBy', 'transform', 'length', 'padValue'] as const;

/** The columns that a setting names. One with a value for all columns leaves none out. */
function columnsIn(
  config: Config,
  key: (typeof BY_COLUMN)[number],
): { names: string[]; hasAll: boolean } {
  const value = config[key];
  return value instanceof Map
    ? { names: [...value.keys()], hasAll: false }
    : { names: [...value.named.keys()], hasAll: value.all !== undefined };
}

/** A flag replaces the whole of its setting, also for the columns that it does not name. */
function noticeDropped(before: Config, after: Config, changes: Settings): string[] {
  return BY_COLUMN.filter((key) => changes[key] !== undefined).flatMap((key) => {
    const [old, now] = [columnsIn(before, key), columnsIn(after, key)];
    const dropped = old.names
      .filter((name) => !now.names.includes(name) && isSelected(name, after.columns))
      .map(quoted);
    if (old.hasAll) dropped.push('the other columns');
    if (now.hasAll || dropped.length === 0) return [];
    const flag = flagOf(key);
    return `${flag} replaces all of the pipeline's ${flag.slice(2)}, so what that gave for ${listed(dropped)} is dropped. Repeat ${flag} for each column to keep it.`;
  });
}

function noticeNewDraw(before: Config, after: Config): string[] {
  const hasOtherSources = before.sources.join('\0') !== after.sources.join('\0');
  const hasShares = splitShares(before).length > 0 && splitShares(after).length > 0;
  if (!hasOtherSources || !hasShares || drawsByKey(after)) return [];
  const remedy = after.edition === 1 ? ', and edition: 2 in the pipeline' : '';
  return [
    "The pipeline's shares are drawn anew from these sources, so a row that it has met before may now be in another split. " +
      `To keep each row in its split as data is added, use --keep-together with a column of ids, without --stratify${remedy}.`,
  ];
}

/** `changed` is `saved` with `changes` applied. */
export function noticesOfChanges(saved: Settings, changed: Settings, changes: Settings): string[] {
  const [before, after] = [parseConfig(saved), parseConfig(changed)];
  return [...noticeDropped(before, after, changes), ...noticeNewDraw(before, after)];
}

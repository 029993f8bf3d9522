// A suggested job, and what taking it does to the settings that a window has.
import { toDraft, type Draft } from './draft.js';
import { isDefault, writtenSettings, type Config, type Settings } from './schema.js';
import { keysWhere, type SettingKey } from './settings/table.js';

export interface Suggestion {
  title: string;
  /** What in the data speaks for this job, and what its examples are. */
  reason: string;
  /** A whole pipeline. It lacks only the output folder. */
  settings: Settings;
  /** The tokenizer that it uses, if it needs one. */
  tokenizer?: string;
}

/** The settings that say where the rows are and how they are read. A suggestion keeps them. */
// prettier-ignore
export const SOURCE_KEYS: readonly SettingKey[] = [
  'sources', 'format', 'badRows', 'delimiter', 'header', 'quotes', 'decimal', 'missing', 'names',
  'encoding', 'sheet', 'splitByName', 'verbatim', 'shape',
];

/** Those settings, and the splits that have files of their own, as plain data. */
export function sourceSettings(config: Config): Settings {
  const given = SOURCE_KEYS.filter((key) => !isDefault(config, key));
  const placed = [...config.split].filter(([, part]) => typeof part !== 'number');
  return Object.fromEntries(
    Object.entries({
      ...writtenSettings(config, given),
      ...(placed.length > 0 && { split: new Map(placed) }),
    }).map(([key, value]) => [key, value instanceof Map ? Object.fromEntries(value) : value]),
  );
}

/** The suggested job, with the draft's own choice of where and on what it runs, and its budgets. */
export function withSuggestion(draft: Draft, { settings }: Suggestion): Draft {
  const kept: SettingKey[] = [
    ...keysWhere(({ stage }) => stage === 'write' || stage === 'machine'),
    ...(['engine', 'device', 'seed', 'maxRowsLost', 'maxValuesLost', 'maxPadding'] as const),
  ];
  return { ...toDraft(settings), ...Object.fromEntries(kept.map((key) => [key, draft[key]])) };
}

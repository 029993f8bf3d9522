// Words for the settings that a change has taken away, so that none goes without notice.
import { shortened } from '../base/wording.js';
import type { Draft } from './draft.js';
import { isDefault } from './schema.js';
import { TEXT } from './settings/flag-syntax.js';
import { choicesOf, SETTINGS, type SettingKey } from './settings/table.js';

const MOST_CHARACTERS = 60;

/** One text for each thing that the setting says, such as each column's length. */
function statements(draft: Draft, key: SettingKey): string[] {
  const { control, flag } = SETTINGS[key];
  if (!control || !flag || isDefault(draft, key)) return [];
  const value = draft[key];
  const choice = choicesOf(key).find(([own]) => own === value)?.[1];
  if (choice) return [`${control.label}: ${choice}`];
  if (typeof value === 'boolean') return [`${control.label}: ${value ? 'on' : 'off'}`];
  const isNames = key === 'columns' || key === 'verbatim';
  const texts = isNames ? (value as string[]) : (flag.syntax ?? TEXT).spell(value);
  return texts.map((text) => (text === undefined ? control.label : `${control.label}: ${text}`));
}

/** What `before` says in these settings and `after` does not, under the names of their controls. */
export function lostSettings(before: Draft, after: Draft, keys: readonly SettingKey[]): string[] {
  const lost = keys.flatMap((key) => {
    const kept = new Set(statements(after, key));
    return statements(before, key).filter((text) => !kept.has(text));
  });
  return [...new Set(lost)].map((text) => shortened(text, MOST_CHARACTERS));
}

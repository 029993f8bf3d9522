// Spells a window's settings as the command that does the same.
import { shellWord } from '../base/wording.js';
import { toSettings, type Draft } from './draft.js';
import { TEXT } from './settings/flag-syntax.js';
import { flagOf, SETTINGS, type SettingKey } from './settings/table.js';

/** A word is undefined where no flag can say the setting. */
function flagWords(key: SettingKey, draft: Draft): (string | undefined)[] {
  const { flag } = SETTINGS[key];
  if (!flag) return [undefined];
  const name = flag.short ?? flagOf(key);
  if (flag.value === undefined) return [name];
  return (flag.syntax ?? TEXT).spell(draft[key]).flatMap((text) => [name, text]);
}

/** The words after `hemline`, or nothing where only a pipeline can hold the settings. Paths must be absolute. */
export function commandWords(draft: Draft): string[] | undefined {
  const unsaid = draft.histogram ? ['sources', 'output', 'overwrite'] : ['sources'];
  const flags = (Object.keys(toSettings(draft)) as SettingKey[])
    .filter((key) => !unsaid.includes(key))
    .flatMap((key) => flagWords(key, draft));
  if (!flags.every((word) => word !== undefined)) return undefined;
  return [...(draft.histogram ? ['plan', '--histogram'] : ['convert']), ...draft.sources, ...flags];
}

/** For a POSIX shell. */
export function commandText(draft: Draft): string {
  return ['hemline', ...(commandWords(draft) ?? ['run', 'pipeline.yaml'])].map(shellWord).join(' ');
}

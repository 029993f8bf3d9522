// Turns the window's settings into the equivalent command line.
import { shellWord } from '../base/wording.js';
import { toSettings, type Draft } from './draft.js';
import { TEXT } from './settings/flag-syntax.js';
import { flagOf, SETTINGS, type SettingKey } from './settings/table.js';

/** The arguments for one setting. An undefined entry means that no flag can express the value. */
function flagWords(key: SettingKey, draft: Draft): (string | undefined)[] {
  const { flag } = SETTINGS[key];
  if (!flag) return [undefined];
  const name = flag.short ?? flagOf(key);
  if (flag.value === undefined) return [name];
  return (flag.syntax ?? TEXT).spell(draft[key]).flatMap((text) => [name, text]);
}

/**
 * The arguments after `hemline`, or undefined if only a pipeline file can express the settings. The
 * draft's paths must be absolute.
 */
export function commandWords(draft: Draft): string[] | undefined {
  const unsaid = draft.histogram ? ['sources', 'output', 'overwrite'] : ['sources'];
  const flags = (Object.keys(toSettings(draft)) as SettingKey[])
    .filter((key) => !unsaid.includes(key))
    .flatMap((key) => flagWords(key, draft));
  if (!flags.every((word) => word !== undefined)) return undefined;
  return [...(draft.histogram ? ['plan', '--histogram'] : ['convert']), ...draft.sources, ...flags];
}

/** The command line, quoted for a POSIX shell. */
export function commandText(draft: Draft): string {
  return ['hemline', ...(commandWords(draft) ?? ['run', 'pipeline.yaml'])].map(shellWord).join(' ');
}

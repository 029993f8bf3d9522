// The table of settings, as commander's options.
import { Option } from 'commander';
import { helpLine } from '../../app/config/help.js';
import type { Settings } from '../../app/config/schema.js';
import type { Flag } from '../../app/config/settings/declaration.js';
import { flagOf, keysWhere, SETTINGS, type SettingKey } from '../../app/config/settings/table.js';
import { SOURCE_KEYS } from '../../app/config/suggestion.js';

function optionFor(key: SettingKey): Option {
  const { heading, value, syntax, short } = SETTINGS[key].flag!;
  const usage = `${short ? `${short}, ` : ''}${flagOf(key)}${value ? ` <${value}>` : ''}`;
  const option = new Option(usage, helpLine(key)).helpGroup(`${heading}:`);
  // The value goes under the setting's key, also where the flag has another name, as --step has.
  option.attributeName = () => key;
  return syntax ? option.argParser((text, before) => syntax.parse(text, before)) : option;
}

/** Each command needs options of its own, so these are functions that make one. */
function optionsUnder(...headings: Flag['heading'][]): (() => Option)[] {
  return headings
    .flatMap((heading) => keysWhere(({ flag }) => flag?.heading === heading))
    .map((key) => () => optionFor(key));
}

export const READING = optionsUnder('Reading');
/** The part of `READING` that says how the files are read. It is not listed under that heading. */
export const SOURCE = [...SOURCE_KEYS, 'split' as const]
  .filter((key) => SETTINGS[key].flag)
  .map((key) => () => Object.assign(optionFor(key), { helpGroupHeading: undefined }));
export const LAYOUT = optionsUnder('Layout', 'Losses');
export const WRITING = optionsUnder('Writing');

/** What commander collects: the settings, and the flags that only the command line has. */
export type Flags = Settings & { json?: boolean };

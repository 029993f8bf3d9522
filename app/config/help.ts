// A setting's line of help, with the choices and the default that its schema holds.
import * as z from 'zod';
import { SETTINGS, type SettingKey } from './settings/table.js';

/** A setting's choices and its default, where the schema has them. */
export function valuesOf(key: SettingKey): { choices?: string[]; usual?: string } {
  const setting = SETTINGS[key].schema;
  const hasDefault = setting instanceof z.ZodDefault || setting instanceof z.ZodPrefault;
  const inner = hasDefault || setting instanceof z.ZodOptional ? setting.unwrap() : setting;
  const usual = hasDefault ? setting.def.defaultValue : undefined;
  return {
    ...(inner instanceof z.ZodEnum && { choices: inner.options.map(String) }),
    ...((typeof usual === 'string' || typeof usual === 'number') && { usual: String(usual) }),
    ...(usual === true && { usual: 'yes' }),
  };
}

/** The line of --help. */
export function helpLine(key: SettingKey): string {
  const { choices, usual } = valuesOf(key);
  const facts = [choices?.join(', '), usual && `default ${usual}`].filter(Boolean);
  return facts.length > 0 ? `${SETTINGS[key].help} (${facts.join('; ')})` : SETTINGS[key].help;
}

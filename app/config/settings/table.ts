// Every setting, in the order in which pipelines, commands and the help list them.
import * as z from 'zod';
import type { Declaration } from './declaration.js';
import { LAYOUT_SETTINGS } from './layout.js';
import { READING_SETTINGS } from './reading.js';
import { STEP_SETTINGS } from './steps.js';
import { STRATEGY_SETTINGS } from './strategies.js';
import { WRITING_SETTINGS } from './writing.js';

const TABLE = {
  ...READING_SETTINGS,
  ...STEP_SETTINGS,
  ...LAYOUT_SETTINGS,
  ...STRATEGY_SETTINGS,
  ...WRITING_SETTINGS,
};

export type SettingKey = keyof typeof TABLE;
export type Setting = Declaration<z.ZodType, SettingKey>;

export const SETTINGS: Record<SettingKey, Setting> = TABLE;
export const SETTING_KEYS = Object.keys(TABLE) as SettingKey[];

export function keysWhere(test: (setting: Setting) => unknown): SettingKey[] {
  return SETTING_KEYS.filter((key) => test(SETTINGS[key]));
}

export const configSchema = z.strictObject(
  Object.fromEntries(SETTING_KEYS.map((key) => [key, SETTINGS[key].schema])) as {
    [Key in SettingKey]: (typeof TABLE)[Key]['schema'];
  },
);

/** `padSide` as a pipeline spells it: `pad-side`. */
export function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** The long flag of a setting, with its dashes. */
export function flagOf(key: SettingKey): string {
  return `--${SETTINGS[key].flag?.name ?? flagName(key)}`;
}

/** The fixed values that a setting's control offers, with their labels. */
export function choicesOf<Key extends SettingKey>(
  key: Key,
): [value: NonNullable<z.output<typeof configSchema>[Key]>, label: string][] {
  const { choices } = SETTINGS[key].control!;
  return (Array.isArray(choices) ? choices : []) as ReturnType<typeof choicesOf<Key>>;
}

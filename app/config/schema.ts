// Checks settings against the table, whether they come from a pipeline, flags or the library.
import type * as z from 'zod';
import { UsageError } from '../base/errors.js';
import { fingerprint } from './forms.js';
import { plainIssue } from './plain-issues.js';
import {
  configSchema,
  flagName,
  keysWhere,
  SETTING_KEYS,
  SETTINGS,
  type SettingKey,
} from './settings/table.js';
import type { Strategy } from './values.js';

/** What a caller writes. Each key is a pipeline's key in camel case. */
export type Settings = z.input<typeof configSchema>;
/** Settings, checked and with their defaults. */
export type Config = z.output<typeof configSchema> & {
  /** No setting: `verify` gives it, so that log-mel frames are made as those of the folder were. */
  melEngine?: 'native' | 'tensorflow';
};
export type Overflow = NonNullable<Config['overflow']>;

const DEFAULTS = configSchema.parse({});

export function isDefault(config: Config, key: SettingKey): boolean {
  return fingerprint(config[key]) === fingerprint(DEFAULTS[key]);
}

/** Some settings of a config, in the form that a pipeline holds them. */
export function writtenSettings(config: Config, keys: readonly SettingKey[]): Settings {
  return Object.fromEntries(
    keys.map((key) => [key, SETTINGS[key].written?.(config[key]) ?? config[key]]),
  );
}

/** The splits that take a share of the training rows. */
export function splitShares({ split }: Pick<Config, 'split'>): [name: string, share: number][] {
  return [...split].filter((entry): entry is [string, number] => typeof entry[1] === 'number');
}

/** Whether anything changes the rows between reading and layout. */
export function changesRows({ shape, unpad, unpadBy, steps, transform }: Config): boolean {
  return unpad || shape.size + unpadBy.size + steps.length + transform.size > 0;
}

/** Whether a row whose lengths differ within a group is left out as a bad row. */
export function skipsUnevenRows({ group, badRows }: Config): boolean {
  return badRows === 'skip' && group !== undefined && group.length > 0;
}

/**
 * The columns to write, if `columns` decides that. With steps it only selects what is read, since
 * steps may add or rename columns.
 */
export function writtenColumns({
  columns,
  steps,
}: Pick<Config, 'columns' | 'steps'>): string[] | undefined {
  return steps.length > 0 ? undefined : columns;
}

/** The given flags that belong to one strategy. Giving one is enough to ask for that strategy. */
function strategyFlags(config: Config): { name: string; strategy: Strategy }[] {
  return keysWhere(({ strategy, flag }) => strategy && flag)
    .filter((key) => !isDefault(config, key))
    .map((key) => ({ name: flagName(key), strategy: SETTINGS[key].strategy! }));
}

export function strategyOf(config: Config): Strategy {
  if (config.strategy) return config.strategy;
  const [first, ...rest] = strategyFlags(config);
  const other = rest.find(({ strategy }) => strategy !== first!.strategy);
  if (!other) return first?.strategy ?? 'pad';
  throw new UsageError(
    `${other.name} is for ${other.strategy}s, and ${first!.name} is for ${first!.strategy}s. Give one kind.`,
  );
}

/** The config under one strategy, with the other strategies' settings reset to their defaults. */
export function underStrategy<Own extends Config>(config: Own, strategy: Strategy): Own {
  const others = keysWhere((setting) => (setting.strategy ?? strategy) !== strategy);
  return { ...config, ...Object.fromEntries(others.map((key) => [key, DEFAULTS[key]])), strategy };
}

/**
 * Whether `buckets` has anything to decide. Given widths fix the count, except on two axes, where
 * they are of the first and the second is still to be divided.
 */
export function takesBucketCount({ widths, bucketBy, otherWidths }: Config): boolean {
  return !widths || (!otherWidths && !!bucketBy?.includes(','));
}

function contradiction(config: Config): string | undefined {
  const { strategy, widths, multipleOf } = config;
  const total = splitShares(config).reduce((sum, [, part]) => sum + part, 0);
  const stray = widths?.find((given) => given % multipleOf !== 0);
  const unused = strategy && strategyFlags(config).find((own) => own.strategy !== strategy);
  if (total > 0 && Math.abs(total - 1) > 1e-6) {
    return `split: the shares add up to ${Number(total.toFixed(6))}. Make them add up to 1.`;
  }
  if (unused) {
    const names = keysWhere((own) => own.strategy === unused.strategy && own.flag).map(flagName);
    return `${names.join(', ')} ${names.length > 1 ? 'do' : 'does'} nothing under ${strategy}. Choose --strategy ${unused.strategy}.`;
  }
  if (config.overlap > 0 && (config.overflow ?? 'split') !== 'split')
    return `overlap does nothing with --overflow ${config.overflow}. Choose --overflow split.`;
  if (config.buckets !== undefined && !takesBucketCount(config))
    return 'Give buckets or widths, not both.';
  if (stray)
    return `widths: ${stray} is not a multiple of ${multipleOf}. Change it or --multiple-of.`;
  if ([...(config.otherWidths?.values() ?? [])].some((row) => row.length !== widths?.length)) {
    return 'other-widths: each list needs a width for each of widths. Mend or remove the key.';
  }
  if (config.engine === 'native' && config.device.startsWith('gpu')) {
    return 'The native engine uses no GPU. Choose --engine tensorflow, or leave out --device.';
  }
  return undefined;
}

/** Checks settings. `where` names their file in a message. */
export function parseConfig(settings: Settings, where?: string): Config {
  const prefix = where === undefined ? '' : `${where}: `;
  const { data, error } = configSchema.safeParse(settings, { error: plainIssue });
  if (error) {
    const issue = error.issues[0]!;
    if (issue.code === 'unrecognized_keys' && issue.path.length === 0) {
      const known = SETTING_KEYS.map(flagName).join(', ');
      throw new UsageError(
        `${prefix}${flagName(issue.keys[0]!)} is no setting. There are: ${known}.`,
      );
    }
    const name = issue.path.length > 1 && issue.path.at(-1) !== 'all' ? issue.path.at(-1) : '';
    const key = [flagName(String(issue.path[0])), typeof name === 'string' ? name : ''];
    throw new UsageError(`${prefix}${key.join(' ').trim()}: ${issue.message}.`);
  }
  // Buckets of one width differ only where other-widths tells them apart.
  if (data.widths && !data.otherWidths) data.widths = [...new Set(data.widths)];
  const problem = contradiction(data);
  if (problem) throw new UsageError(prefix + problem);
  return data;
}

export function hasPercentile({ all = [], named }: Config['length']): boolean {
  return [all, ...named.values()].flat().some((length) => typeof length === 'object');
}

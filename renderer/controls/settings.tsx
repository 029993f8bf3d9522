// Controls that stand for one key of the settings. The config's schema checks what is typed.
import type { ReactNode } from 'react';
import type { Draft } from '../../app/config/draft.js';
import { parseConfig, type Config } from '../../app/config/schema.js';
import { change } from '../state/history.js';
import { useStore } from '../state/store.js';
import { Select, TextField } from './fields.js';

/** The value that `text` gives a setting. No text gives the default. */
export function parseSetting<Key extends keyof Config>(key: Key, text: string): Config[Key] {
  const trimmed = text.trim();
  const isCount = ['buckets', 'multipleOf', 'seed', 'threads'].includes(key);
  const value = isCount && /^\d+$/.test(trimmed) ? Number(trimmed) : trimmed;
  return parseConfig({ [key]: trimmed === '' ? undefined : value })[key];
}

export function TextSetting(props: {
  label: string;
  setting: 'seed' | 'threads' | 'name' | 'device';
  placeholder?: string;
}): ReactNode {
  const value = useStore(({ draft }) => draft![props.setting]);
  return (
    <TextField
      {...props}
      value={String(value ?? '')}
      onCommit={(text) => change({ [props.setting]: parseSetting(props.setting, text) })}
    />
  );
}

export function ChoiceSetting<Key extends keyof Draft>({
  label,
  setting,
  options,
}: {
  label: string;
  setting: Key;
  options: readonly (readonly [value: Draft[Key], label: string])[];
}): ReactNode {
  const value = useStore(({ draft }) => draft![setting]);
  return (
    <Select
      label={label}
      setting={setting}
      value={String(options.findIndex(([own]) => own === value))}
      options={options.map(([, text], index) => [String(index), text])}
      onChange={(index) => change({ [setting]: options[Number(index)]![0] })}
    />
  );
}

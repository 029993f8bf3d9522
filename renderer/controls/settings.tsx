// Controls that stand for one key of the settings. The config's schema checks what is typed.
import type { ReactNode } from 'react';
import type { CategorySetting } from '../../app/columns/batch.js';
import type { Draft } from '../../app/config/draft.js';
import { parseConfig, type Config } from '../../app/config/schema.js';
import { change } from '../state/history.js';
import { useStore } from '../state/store.js';
import { profileOf } from '../state/tracks.js';
import { Check, Select, TextField } from './fields.js';

/** The value that `text` gives a setting. No text gives the default. */
export function parseSetting<Key extends keyof Config>(key: Key, text: string): Config[Key] {
  const trimmed = text.trim();
  const isCount = ['buckets', 'multipleOf', 'seed', 'threads', 'overlap', 'maxSegments'].includes(
    key,
  );
  const value = isCount && /^\d+$/.test(trimmed) ? Number(trimmed) : trimmed;
  return parseConfig({ [key]: trimmed === '' ? undefined : value })[key];
}

export function TextSetting(props: {
  label: string;
  setting:
    | 'seed'
    | 'threads'
    | 'name'
    | 'device'
    | 'overlap'
    | 'maxRowsLost'
    | 'maxValuesLost'
    | 'maxPadding';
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

export function CheckSetting(props: {
  label: string;
  setting: 'overwrite' | 'shuffle' | 'unpad';
}): ReactNode {
  const checked = useStore(({ draft }) => draft![props.setting]);
  return <Check {...props} checked={checked} onChange={(on) => change({ [props.setting]: on })} />;
}

/** Chooses among the columns of single values. `none` is what no choice is called. */
export function ColumnSetting({
  none,
  ...props
}: {
  label: string;
  setting: CategorySetting;
  none: string;
}): ReactNode {
  const chosen = useStore(({ draft }) => draft![props.setting]);
  const columns = useStore((state) => profileOf(state)?.columns);
  const scalars = (columns ?? []).filter(({ shape }) => shape.length === 0).map(({ name }) => name);
  const names = [...new Set([...scalars, ...(chosen === undefined ? [] : [chosen])])];
  return (
    <ChoiceSetting
      {...props}
      options={[[undefined, none], ...names.map((name) => [name, name] as const)]}
    />
  );
}

// Controls that are drawn from the table of settings. The config's schema checks what is typed.
import type { ReactNode } from 'react';
import { parseConfig, type Config } from '../../app/config/schema.js';
import type { Place } from '../../app/config/settings/declaration.js';
import { TEXT } from '../../app/config/settings/flag-syntax.js';
import {
  choicesOf,
  keysWhere,
  SETTINGS,
  type SettingKey,
} from '../../app/config/settings/table.js';
import { change } from '../state/history.js';
import { useStore } from '../state/store.js';
import { profileOf } from '../state/tracks.js';
import { Check, Select, TextField } from './fields.js';

/** Parses `text` as the argument of the setting's flag. Empty text gives the default. */
export function parseSetting<Key extends SettingKey>(key: Key, text: string): Config[Key] {
  const { syntax = TEXT } = SETTINGS[key].flag!;
  // Text that is all white space is not trimmed, since a space is a valid delimiter.
  const given = text === '' ? undefined : syntax.parse(text.trim() || text);
  return parseConfig({ [key]: given })[key];
}

type Value = Config[SettingKey];

function Choice(props: {
  setting: SettingKey;
  value: Value;
  choices: [Value, string][];
}): ReactNode {
  const { setting, value, choices } = props;
  const { unset } = SETTINGS[setting].control!;
  const options = unset === undefined ? choices : [[undefined, unset] as const, ...choices];
  return (
    <Select
      setting={setting}
      value={String(options.findIndex(([own]) => own === value))}
      options={options.map(([, text], index) => [String(index), text])}
      onChange={(index) => change({ [setting]: options[Number(index)]![0] })}
    />
  );
}

/** Chooses among the columns of single values. A label may also be a column of lists. */
function ColumnChoice({ setting, value }: { setting: SettingKey; value?: string }): ReactNode {
  const columns = useStore((state) => profileOf(state)?.columns);
  const mostRank = Number(setting === 'label');
  const fitting = (columns ?? []).filter(({ shape }) => shape.length <= mostRank);
  const names = [
    ...new Set([...fitting.map(({ name }) => name), ...(value === undefined ? [] : [value])]),
  ];
  return <Choice setting={setting} value={value} choices={names.map((name) => [name, name])} />;
}

/** A select, a checkbox or a text field, depending on the setting's declaration. */
export function SettingControl({ setting }: { setting: SettingKey }): ReactNode {
  const value = useStore(({ draft }) => draft![setting]);
  const { choices, unset } = SETTINGS[setting].control!;
  const { syntax = TEXT } = SETTINGS[setting].flag!;
  if (choices === 'columns')
    return <ColumnChoice setting={setting} value={value as string | undefined} />;
  if (choices) return <Choice setting={setting} value={value} choices={choicesOf(setting)} />;
  if (typeof value === 'boolean')
    return <Check setting={setting} checked={value} onChange={(on) => change({ [setting]: on })} />;
  return (
    <TextField
      setting={setting}
      value={value === undefined ? '' : syntax.spell(value).join()}
      placeholder={unset}
      onCommit={(text) => change({ [setting]: parseSetting(setting, text) })}
    />
  );
}

/** The controls that the settings table assigns to `place`, except those marked `custom`. */
export function SettingControls({ place }: { place: Place }): ReactNode {
  return keysWhere(({ control }) => control?.place === place && !control.custom).map((key) => (
    <SettingControl key={key} setting={key} />
  ));
}

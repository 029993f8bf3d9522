import type { ReactNode } from 'react';
import { counted, grouped, listed } from '../../app/base/wording.js';
import { DTYPES } from '../../app/columns/dtype.js';
import type { LabelProfile } from '../../app/profile/label-counts.js';
import type { ColumnProfile, Profile } from '../../app/profile/profile.js';
import { Check, Select, TextField } from '../controls/fields.js';
import { withDtype, withPadValue, withPartner, withVerbatim } from '../state/column-edits.js';
import { change } from '../state/history.js';
import { planOf, useDraft, useStore } from '../state/store.js';
import { TransformSettings } from './transform-settings.js';

function bound(value: number): string {
  return Number.isSafeInteger(value) ? grouped(value) : String(Number(value.toPrecision(5)));
}

const MOST_LABELS = 12;

function LabelCounts({ values }: LabelProfile): ReactNode {
  const counts = values.map(({ value, rows }) => `${value} in ${counted(rows, 'row')}`);
  return (
    <p className="muted" data-figure="labels">
      {listed(counts, MOST_LABELS)}
    </p>
  );
}

export function ColumnDetails({
  column,
  profile,
}: {
  column: ColumnProfile;
  profile: Profile;
}): ReactNode {
  const { name, dtype, shape, values, range } = column;
  const draft = useDraft();
  const partner = (draft.group ?? profile.groups)
    .find((names) => names.includes(name))
    ?.find((other) => other !== name);
  const lists = profile.columns
    .filter((other) => other.shape.length > 0 && other.name !== name)
    .map((other) => other.name);
  const planned = useStore(
    (state) => planOf(state)?.columns.find((own) => own.name === name)?.padValue,
  );
  const asked = draft.dtype.get(name);
  if (draft.histogram) return null;
  return (
    <div className="fields details">
      <p className="muted">
        {counted(values, 'value')}
        {range && `, from ${bound(range[0])} to ${bound(range[1])}`}
      </p>
      {profile.label?.column === name && <LabelCounts {...profile.label} />}
      <TransformSettings name={name} />
      <Select
        setting="dtype"
        value={asked ?? ''}
        options={[
          ['', asked ? 'Detect' : `${dtype} (auto)`],
          ...DTYPES.map((own) => [own, own] as const),
        ]}
        onChange={(value) => change((now) => withDtype(now, name, value || undefined))}
      />
      <TextField
        setting="padValue"
        value={draft.padValue.named.get(name) ?? ''}
        placeholder={
          planned === undefined ? undefined : planned === '' ? 'empty string' : String(planned)
        }
        onCommit={(text) => change((now) => withPadValue(now, name, text || undefined))}
      />
      {shape.length > 0 && lists.length > 0 && (
        <Select
          setting="group"
          value={String(partner === undefined ? -1 : lists.indexOf(partner))}
          options={[['-1', 'No other'], ...lists.map((other, at) => [String(at), other] as const)]}
          onChange={(at) =>
            change((now) => withPartner(now, profile.groups, name, lists[Number(at)]))
          }
        />
      )}
      <Check
        setting="verbatim"
        checked={draft.verbatim.includes(name)}
        onChange={(on) => change((now) => withVerbatim(now, name, on))}
      />
    </div>
  );
}

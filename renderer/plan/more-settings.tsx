// The settings that few jobs need, folded away.
import type { ReactNode } from 'react';
import { RELEASE_AXES } from '../../app/config/advice.js';
import { lengthText, shardSizeText } from '../../app/config/schema.js';
import { Check, Fold, TextField } from '../controls/fields.js';
import { applyFix } from '../controls/problem-card.js';
import {
  CheckSetting,
  ChoiceSetting,
  ColumnSetting,
  parseSetting,
  TextSetting,
} from '../controls/settings.js';
import { change } from '../state/history.js';
import { withMultiple } from '../state/length-edits.js';
import { useDraft } from '../state/store.js';

export function LayoutOptions(): ReactNode {
  const { length, padValue, multipleOf, group, axes } = useDraft();
  return (
    <Fold title="More layout options">
      <ChoiceSetting
        label="Nulls"
        setting="nulls"
        options={[
          ['error', 'Stop with an error'],
          ['fill', 'Fill with the pad value'],
          ['drop', 'Drop the row'],
        ]}
      />
      <TextField
        label="Multiple of"
        setting="multipleOf"
        value={String(multipleOf)}
        onCommit={(text) =>
          change((draft) => withMultiple(draft, parseSetting('multipleOf', text)))
        }
      />
      <TextField
        label="Length for all"
        setting="length"
        value={lengthText(length.all ?? [])}
        placeholder="max"
        onCommit={(text) =>
          change({ length: { ...length, all: parseSetting('length', text).all } })
        }
      />
      <TextField
        label="Pad all with"
        setting="padValue"
        value={padValue.all ?? ''}
        placeholder="0, or the empty string"
        onCommit={(text) => change({ padValue: { ...padValue, all: text || undefined } })}
      />
      <Check
        label="Detect groups of columns"
        setting="group"
        checked={group === undefined}
        onChange={(on) => change({ group: on ? undefined : [], otherWidths: undefined })}
      />
      <CheckSetting label="Strip padding that the data has" setting="unpad" />
      {axes && (
        <p className="muted">
          The pipeline fixes each column&apos;s shape.{' '}
          <button type="button" className="link" onClick={() => applyFix(RELEASE_AXES)}>
            {RELEASE_AXES.label}
          </button>
        </p>
      )}
    </Fold>
  );
}

export function BudgetOptions(): ReactNode {
  return (
    <Fold title="Losses and budget">
      <ColumnSetting label="Losses by" setting="label" none="A column named label" />
      <TextSetting label="Most rows lost" setting="maxRowsLost" placeholder="A count, or 1%" />
      <TextSetting label="Most values lost" setting="maxValuesLost" placeholder="A count, or 1%" />
      <TextSetting label="Most padding" setting="maxPadding" placeholder="A count, or 20%" />
    </Fold>
  );
}

export function OutputOptions(): ReactNode {
  const { shardSize } = useDraft();
  const plain = <const Value extends string>(...values: Value[]): [Value, string][] =>
    values.map((value) => [value, value]);
  return (
    <Fold title="Output options">
      <TextSetting label="Name" setting="name" placeholder="From the source" />
      <TextField
        label="Shard size"
        setting="shardSize"
        value={String(shardSizeText(shardSize))}
        onCommit={(text) => change({ shardSize: parseSetting('shardSize', text) })}
      />
      <ChoiceSetting
        label="Store"
        setting="store"
        options={[
          ['padded', 'With padding'],
          ['compact', 'Compact, padded on loading'],
        ]}
      />
      <ChoiceSetting
        label="Compression"
        setting="compression"
        options={plain('none', 'gzip', 'zlib')}
      />
      <ChoiceSetting
        label="Engine"
        setting="engine"
        options={plain('auto', 'native', 'tensorflow')}
      />
      <TextSetting label="Device" setting="device" />
      <TextSetting label="Threads" setting="threads" placeholder="One for each core" />
      <CheckSetting label="Shuffle the records" setting="shuffle" />
      <CheckSetting label="Replace an earlier output" setting="overwrite" />
    </Fold>
  );
}

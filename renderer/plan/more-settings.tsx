// The settings that few jobs need, folded away.
import type { ReactNode } from 'react';
import { RELEASE_AXES } from '../../app/config/advice.js';
import { lengthText } from '../../app/config/values.js';
import { Check, Fold, TextField } from '../controls/fields.js';
import { applyFix } from '../controls/problem-card.js';
import { parseSetting, SettingControls } from '../controls/settings.js';
import { change } from '../state/history.js';
import { withMultiple } from '../state/length-edits.js';
import { useDraft } from '../state/store.js';

export function LayoutOptions(): ReactNode {
  const { length, padValue, multipleOf, group, axes } = useDraft();
  return (
    <Fold title="More layout options">
      <SettingControls place="More layout options" />
      <TextField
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
      <SettingControls place="Losses and budget" />
    </Fold>
  );
}

export function OutputOptions(): ReactNode {
  return (
    <Fold title="Output options">
      <SettingControls place="Output options" />
    </Fold>
  );
}

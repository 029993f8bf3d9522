import type { ReactNode } from 'react';
import { FORGET_COLUMNS } from '../../app/config/advice.js';
import { withFix } from '../../app/config/draft.js';
import { FORMATS, parseConfig } from '../../app/config/schema.js';
import { Check, Fold, TextField } from '../controls/fields.js';
import { ChoiceSetting } from '../controls/settings.js';
import { change } from '../state/history.js';
import { useDraft } from '../state/store.js';

const DETECTED = [undefined, 'Detect'] as const;

export function readAsHistogram(histogram: boolean): void {
  change((draft) => ({ ...withFix(draft, FORGET_COLUMNS), histogram, split: new Map() }));
}

export function ReadingOptions(): ReactNode {
  const { delimiter, splitByName, histogram } = useDraft();
  return (
    <Fold title="Reading options">
      <ChoiceSetting
        label="Format"
        setting="format"
        options={[DETECTED, ...FORMATS.map((name) => [name, name] as const)]}
      />
      <ChoiceSetting
        label="Bad rows"
        setting="badRows"
        options={[
          ['error', 'Stop'],
          ['skip', 'Skip and list'],
        ]}
      />
      <TextField
        label="Delimiter"
        setting="delimiter"
        value={delimiter === '\t' ? 'tab' : (delimiter ?? '')}
        placeholder="Detect"
        onCommit={(text) => {
          const character = /^(tab|\\t)$/.test(text) ? '\t' : text;
          change({ delimiter: parseConfig({ delimiter: character || undefined }).delimiter });
        }}
      />
      <ChoiceSetting
        label="First row"
        setting="header"
        options={[DETECTED, [true, 'Is a header'], [false, 'Is data']]}
      />
      <ChoiceSetting
        label="Quotes"
        setting="quotes"
        options={[DETECTED, [true, 'Enclose cells'], [false, 'Are text']]}
      />
      <ChoiceSetting
        label="Decimals"
        setting="decimal"
        options={[
          [undefined, 'As in 0.5'],
          ['comma', 'As in 0,5'],
        ]}
      />
      <Check
        label="Tell splits by file name"
        setting="splitByName"
        checked={splitByName}
        onChange={(on) => change({ splitByName: on })}
      />
      <Check
        label="Is a length,count file"
        setting="histogram"
        checked={histogram}
        onChange={readAsHistogram}
      />
    </Fold>
  );
}

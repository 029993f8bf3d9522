import type { ReactNode } from 'react';
import { withHistogram } from '../../app/config/draft.js';
import { Check, Fold } from '../controls/fields.js';
import { SettingControls } from '../controls/settings.js';
import { change } from '../state/history.js';
import { useDraft } from '../state/store.js';

export function readAsHistogram(histogram: boolean): void {
  change((draft) => withHistogram(draft, histogram));
}

export function ReadingOptions(): ReactNode {
  const { histogram, steps } = useDraft();
  return (
    <Fold title="Reading options">
      <SettingControls place="Reading options" />
      {steps.length === 0 && (
        <Check label="Is a length,count file" checked={histogram} onChange={readAsHistogram} />
      )}
    </Fold>
  );
}

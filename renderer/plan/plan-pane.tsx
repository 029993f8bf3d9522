import type { ReactNode } from 'react';
import { isLocked, useStore } from '../state/store.js';
import { BucketSettings } from './bucket-settings.js';
import { Comparison } from './comparison.js';
import { ConvertBar } from './convert-bar.js';
import { LengthSettings } from './length-settings.js';
import { BudgetOptions, LayoutOptions, OutputOptions } from './more-settings.js';
import { PackSettings } from './pack-settings.js';
import { SplitSettings } from './split-settings.js';

function Settings(): ReactNode {
  const waiting = useStore(({ pending, data }) => {
    if (!pending || data.phase === 'failed') return '';
    return data.phase === 'reading' ? 'waiting for all rows' : 'pending';
  });
  return (
    <>
      <div className="fields">
        <h2 className="eyebrow">
          Strategy <span role="status">{waiting}</span>
        </h2>
        <Comparison />
      </div>
      <div className="fields">
        <LengthSettings />
        <BucketSettings />
        <PackSettings />
      </div>
      <LayoutOptions />
      <BudgetOptions />
      <SplitSettings />
      <OutputOptions />
    </>
  );
}

export function PlanPane(): ReactNode {
  const locked = useStore(isLocked);
  const isUploading = useStore(({ upload }) => upload !== undefined);
  return (
    <aside className="pane plan-pane" aria-label="Plan">
      {isUploading ? (
        <p className="blank muted">The strategies are compared once every row is here.</p>
      ) : (
        <>
          <div className="scroll" inert={locked}>
            <Settings />
          </div>
          <ConvertBar />
        </>
      )}
    </aside>
  );
}

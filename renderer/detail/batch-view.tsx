import { useState, type ReactNode } from 'react';
import { grouped } from '../../app/base/wording.js';
import {
  elementSpec,
  firstSplit,
  loadCall,
  type LoadArguments,
} from '../../app/plan/element-spec.js';
import { Code } from '../controls/code.js';
import { Check, Select } from '../controls/fields.js';
import { useSize } from '../controls/use-size.js';
import { planOf, useStore } from '../state/store.js';
import { useTracks } from '../state/tracks.js';
import { useCall } from '../state/use-call.js';
import { BatchGrid } from './batch-grid.js';
import { BatchImages } from './batch-images.js';
import { Pager } from './pager.js';

const SIZES = ['4', '8', '16', '32', '64'];

export function BatchView({ tabs }: { tabs: ReactNode }): ReactNode {
  const plan = useStore((state) => (state.upload ? undefined : planOf(state)));
  const isCurrent = useStore(({ data, pending }) => data.phase === 'ready' && !pending);
  const draft = useStore((state) => state.draft);
  const { track } = useTracks();
  const [size, measure] = useSize();
  const [showValues, setShowValues] = useState(false);
  const [chosen, setChosen] = useState<LoadArguments>({ batchSize: 8, remainder: 'keep' });
  const [index, setIndex] = useState(0);
  const choose = (changes: Partial<LoadArguments>): void => {
    setChosen({ ...chosen, ...changes });
    setIndex(0);
  };

  const buckets = plan?.buckets ?? [];
  const load = {
    ...chosen,
    bucket: buckets.length > Math.max(1, chosen.bucket ?? 0) ? chosen.bucket : undefined,
  };
  // With no bucket chosen, show the widest non-empty one, since it holds the rows that are cut.
  const bucket = load.bucket ?? buckets.findLastIndex(({ records }) => records > 0);
  const column = track?.column ?? plan?.columns[0]!.name;
  const canDraw = draft && plan && isCurrent && !draft.histogram;
  const { output, problem, pending } = useCall(
    'batch',
    canDraw ? { draft, column: column!, bucket, size: load.batchSize, index } : undefined,
  );
  const batches = Math.ceil((output?.total ?? 0) / load.batchSize);
  if (!pending && index > 0 && index >= batches) setIndex(0);

  if (!plan) {
    return (
      <>
        <div className="toolbar">{tabs}</div>
        <p className="blank muted">A batch is drawn here once there is a plan.</p>
      </>
    );
  }
  const note = draft?.histogram
    ? 'A histogram has lengths, but no rows.'
    : (problem?.message ?? (output?.total === 0 ? 'This bucket has no records.' : undefined));
  const hasImages = output?.records.some(({ image }) => image);
  const ofBucket = buckets.length > 1 ? ` in bucket ${bucket}` : '';
  return (
    <>
      <div className="toolbar">
        {tabs}
        {!hasImages && <Check label="Show values" checked={showValues} onChange={setShowValues} />}
        {batches > 0 && (
          <Pager
            noun="batch"
            text={`Batch ${grouped(index + 1)} of ${grouped(batches)}${ofBucket}`}
            page={index}
            pages={batches}
            onTurn={setIndex}
          />
        )}
      </div>
      <div className="batch-view">
        <div
          className="scroll"
          role="group"
          aria-label={`A batch of ${column}`}
          aria-busy={pending && !note}
          tabIndex={0}
          ref={measure}
        >
          {note ? (
            <p className="blank muted">{note}</p>
          ) : output && hasImages ? (
            <BatchImages picture={output} />
          ) : (
            output &&
            size && <BatchGrid picture={output} pixels={size.width} showValues={showValues} />
          )}
        </div>
        <div className="spec">
          <div className="cluster inline-fields">
            <Select
              label="Batch size"
              value={String(load.batchSize)}
              options={SIZES.map((text) => [text, text])}
              onChange={(text) => choose({ batchSize: Number(text) })}
            />
            <Select
              label="Short batch"
              value={load.remainder}
              options={(['keep', 'fill', 'drop'] as const).map((name) => [name, name])}
              onChange={(remainder) => choose({ remainder })}
            />
            {buckets.length > 1 && (
              <Select
                label="Bucket"
                value={String(load.bucket ?? '')}
                options={[
                  ['', 'all'],
                  ...plan.widths.map(
                    (width, at) =>
                      [
                        String(at),
                        `${at}: width ${[width]
                          .concat(buckets[at]!.widths[plan.second ?? -1] ?? [])
                          .map(grouped)
                          .join(' × ')}`,
                      ] as const,
                  ),
                ]}
                onChange={(text) => choose({ bucket: text === '' ? undefined : Number(text) })}
              />
            )}
          </div>
          <Code
            label="element_spec"
            text={`>>> ${loadCall(firstSplit(plan), load)}.element_spec\n${elementSpec(plan, load)}`}
          />
        </div>
      </div>
    </>
  );
}

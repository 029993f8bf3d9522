import { useMemo, useState, type ReactNode } from 'react';
import { grouped } from '../../app/base/wording.js';
import { fingerprint } from '../../app/config/forms.js';
import {
  elementSpec,
  firstSplit,
  loadCall,
  type LoadArguments,
} from '../../app/plan/element-spec.js';
import { Code } from '../controls/code.js';
import { Check, Select } from '../controls/fields.js';
import { Message } from '../controls/problem-card.js';
import { useSize } from '../controls/use-size.js';
import { planOf, useStore } from '../state/store.js';
import { useTracks } from '../state/tracks.js';
import { useCall } from '../state/use-call.js';
import { BatchGrid } from './batch-grid.js';
import { BatchImages } from './batch-images.js';
import { loadedBatch } from './batch-remainder.js';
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
  const [turned, setTurned] = useState({ of: '', index: 0 });
  const choose = (changes: Partial<LoadArguments>): void => setChosen({ ...chosen, ...changes });

  const buckets = plan?.buckets ?? [];
  const load = {
    ...chosen,
    bucket: buckets.length > Math.max(1, chosen.bucket ?? 0) ? chosen.bucket : undefined,
  };
  // With no bucket chosen, show the widest non-empty one, since it holds the rows that are cut.
  const bucket = load.bucket ?? buckets.findLastIndex(({ records }) => records > 0);
  const column = track?.column ?? plan?.columns[0]!.name;
  const canDraw = draft && plan && isCurrent && !draft.histogram;
  // The page is kept only while the batches stay the same ones.
  const batchesKey = fingerprint([
    plan?.strategy,
    plan?.splits,
    draft?.split,
    bucket,
    load.batchSize,
  ]);
  if (turned.of !== batchesKey) setTurned({ of: batchesKey, index: 0 });
  const index = turned.of === batchesKey ? turned.index : 0;
  const { input, output, problem, pending } = useCall(
    'batch',
    canDraw ? { draft, column: column!, bucket, size: load.batchSize, index } : undefined,
  );
  const loaded = useMemo(
    () => output && loadedBatch(output, input!.size, chosen.remainder),
    [output, input, chosen.remainder],
  );
  const { picture, batches = 0 } = loaded ?? {};
  const turnTo = (page: number): void => setTurned({ of: batchesKey, index: page });
  if (!pending && index > 0 && index >= batches) turnTo(Math.max(0, batches - 1));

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
    : (problem?.message ?? (batches === 0 ? loaded?.note : undefined));
  const hasImages = output?.records.some(({ image }) => image);
  const ofBucket = buckets.length > 1 ? ` in bucket ${input?.bucket}` : '';
  return (
    <>
      <div className="toolbar">
        {tabs}
        {!hasImages && <Check label="Show values" checked={showValues} onChange={setShowValues} />}
        {batches > 0 && (
          <Pager
            noun="batch"
            text={`Batch ${grouped(Math.min(batches, input!.index + 1))} of ${grouped(batches)}${ofBucket}`}
            page={index}
            pages={batches}
            onTurn={turnTo}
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
            <p className="blank muted">
              <Message text={note} />
            </p>
          ) : picture && hasImages ? (
            <BatchImages picture={picture} />
          ) : (
            picture &&
            size && <BatchGrid picture={picture} pixels={size.width} showValues={showValues} />
          )}
        </div>
        <div className="spec">
          {!note && loaded?.note && <p className="muted">{loaded.note}</p>}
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

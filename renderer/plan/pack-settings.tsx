import { Fragment, type ReactNode } from 'react';
import { counted, grouped, percent } from '../../app/base/wording.js';
import { describePacking } from '../../app/plan/ledger.js';
import { strategyFor } from '../../app/plan/strategies/list.js';
import { packWidths } from '../../app/plan/types.js';
import type { Histogram } from '../../app/profile/histogram.js';
import { TextField } from '../controls/fields.js';
import { parseSetting } from '../controls/settings.js';
import { change } from '../state/history.js';
import { planOf, useDraft, useStore } from '../state/store.js';

/** Sequences below this share of the width are too narrow to tell apart, and are drawn as one. */
const LEAST_SHARE = 0.01;

function Pack({ lengths, width }: { lengths: Histogram; width: number }): ReactNode {
  const longestFirst = lengths.toReversed();
  const parts = longestFirst.flatMap(([length, count]) =>
    length < width * LEAST_SHARE ? [length * count] : Array<number>(count).fill(length),
  );
  const title = longestFirst.map(
    ([length, count]) => (count > 1 ? `${count} × ` : '') + grouped(length),
  );
  return (
    <div title={title.join(' + ')}>
      {parts.map(
        (cells, at) => cells > 0 && <i key={at} style={{ width: percent(cells / width) }} />,
      )}
    </div>
  );
}

export function PackSettings(): ReactNode {
  const { strategy, maxSegments } = useDraft();
  const plan = useStore(planOf);
  const pending = useStore((state) => state.pending);
  const hasFailed = useStore(({ data }) => data.phase === 'failed');
  if (!strategyFor({ strategy }).packs) return null;
  const samples = plan?.packing?.samples;
  return (
    <>
      <TextField
        setting="maxSegments"
        value={String(maxSegments ?? '')}
        placeholder="No limit"
        onCommit={(text) =>
          change({ maxSegments: parseSetting('maxSegments', text), segmentSlots: undefined })
        }
      />
      {samples && !hasFailed && (
        <figure className="packs" aria-busy={pending}>
          {packWidths(plan).widths.map((width, group, { length: groups }) => {
            const name = plan.dimensions[group]!.members[0]!.column;
            return (
              <Fragment key={group}>
                {groups > 1 && <span className="muted">{name}</span>}
                <div
                  role="img"
                  aria-label={`${counted(samples.length, 'pack')} of ${name}, evenly spaced among all`}
                >
                  {(group === 0 ? samples : plan.packing!.secondSamples!).map((lengths, at) => (
                    <Pack key={at} lengths={lengths} width={width} />
                  ))}
                </div>
              </Fragment>
            );
          })}
          <figcaption className="muted">{describePacking(plan)}</figcaption>
        </figure>
      )}
    </>
  );
}

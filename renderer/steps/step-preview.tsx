// The rows and lengths after the chosen step, in the place of the result's.
import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../app/base/wording.js';
import { stepText } from '../../app/config/step-item.js';
import { IconButton } from '../controls/icon-button.js';
import { Message } from '../controls/problem-card.js';
import { RowList } from '../detail/row-list.js';
import { setState, useStore } from '../state/store.js';
import { useCall } from '../state/use-call.js';
import {
  choose,
  stepsThrough,
  useChosen,
  useFailedStep,
  useRowsAt,
  useStepLines,
} from './chosen-step.js';
import { StepChart } from './step-chart.js';

/** How many steps the rows in the middle pane have been through, unless they are the result. */
export function usePreviewedStep(): number | undefined {
  const lines = useStepLines();
  const { line, cause } = useChosen();
  const failed = useFailedStep();
  const steps = useStore(({ draft, upload }) => (upload ? 0 : draft?.steps.length));
  const hasMore = useStore(({ draft }) => !!draft?.transform.size);
  const isBroken = useStore(({ data }) => data.phase === 'failed');
  if (line === undefined || line >= lines.length || !steps) return undefined;
  const after = stepsThrough(lines[line]);
  // A step that fails is shown with the rows that reach it.
  if (isBroken) return failed === undefined ? undefined : Math.min(after, failed);
  return after < steps || hasMore || cause !== undefined ? after : undefined;
}

function PreviewBar({ after }: { after: number }): ReactNode {
  const lines = useStepLines();
  const placeOf = (steps: number): number =>
    lines.findIndex((line) => line.isOn && line.after === steps - 1);
  const item = lines[placeOf(after)]?.item;
  return (
    <div className="preview-bar">
      <h2>{item ? `After step ${after}` : 'Before the steps'}</h2>
      <code className="name">{item && stepText(item)}</code>
      <div className="cluster tight">
        <IconButton
          icon={ChevronLeft}
          label="One step earlier"
          disabled={after === 0}
          onClick={() => choose(placeOf(after - 1))}
        />
        <IconButton
          icon={ChevronRight}
          label="One step later"
          disabled={placeOf(after + 1) < 0}
          onClick={() => choose(placeOf(after + 1))}
        />
      </div>
      <button type="button" onClick={() => choose(undefined)}>
        Show the result
      </button>
    </div>
  );
}

export function StepPreview({ after }: { after: number }): ReactNode {
  const input = useRowsAt(after);
  const { output: overview, problem, pending } = useCall('overviewAt', input);
  const { line, cause } = useChosen();
  const bar = useStore((state) => state.listing);
  const isRemoved = cause !== undefined && !bar;
  const title = isRemoved ? `Removed by step ${after}: ${cause.replaceAll('-', ' ')}` : bar?.title;
  const filter = bar?.filter ?? { kind: cause === 'skipped' ? 'skipped' : 'all' };
  return (
    <>
      <PreviewBar after={after} />
      {overview ? (
        <>
          <StepChart overview={overview} isPending={pending} />
          <section className="detail" aria-label="Rows after the step">
            <RowList
              overview={overview}
              isPending={pending}
              query={input && { ...input, filter, at: { ...input.at, isRemoved } }}
              listing={
                title === undefined
                  ? undefined
                  : {
                      title,
                      onClose: () => (bar ? setState({ listing: undefined }) : choose(line)),
                    }
              }
            >
              <span data-figure="step-rows">
                {counted(overview.profile.rows, 'row')},{' '}
                {counted(overview.profile.columns.length, 'column')}
              </span>
            </RowList>
          </section>
        </>
      ) : (
        <p className="blank muted" aria-busy={pending}>
          <span>
            <Message text={problem?.message ?? 'These rows appear once the steps have run.'} />
          </span>
        </p>
      )}
    </>
  );
}

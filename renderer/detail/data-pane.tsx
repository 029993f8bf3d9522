// The middle pane: the chart over the rows, or what stands in their place.
import type { ReactNode } from 'react';
import type { Problem } from '../../app/base/errors.js';
import type { Overview } from '../../app/session/api.js';
import { ChartPanel } from '../chart/chart-panel.js';
import { Segmented } from '../controls/fields.js';
import { ProblemCard } from '../controls/problem-card.js';
import { readAgain, undo } from '../state/history.js';
import { setState, useStore } from '../state/store.js';
import { useFailedStep } from '../steps/chosen-step.js';
import { StepPreview, usePreviewedStep } from '../steps/step-preview.js';
import { Suggestions } from '../suggest/suggestions.js';
import { BatchView } from './batch-view.js';
import { LossesProvider, LossesView } from './losses.js';
import { ReadingStrip, SampleLabel } from './reading-strip.js';
import { ResultView } from './result-view.js';
import { RowsView } from './rows-view.js';
import { Warnings } from './warnings.js';

function Detail({ overview }: { overview: Overview }): ReactNode {
  const tab = useStore((state) =>
    state.tab === 'losses' && overview.label === undefined ? 'rows' : state.tab,
  );
  const View = { rows: RowsView, batch: BatchView, losses: LossesView }[tab];
  const tabs = (
    <Segmented
      bare
      label="View"
      value={tab}
      options={[
        ['rows', 'Rows'],
        ['batch', 'Batch'],
        ...(overview.label === undefined ? [] : [['losses', 'Losses'] as const]),
      ]}
      onChange={(value) => setState({ tab: value })}
    />
  );
  return (
    <LossesProvider>
      <Warnings overview={overview} />
      <section className="detail" aria-label="Rows and batches">
        <View tabs={tabs} />
      </section>
    </LossesProvider>
  );
}

function ReadingProblem({ problem }: { problem: Problem }): ReactNode {
  const hasEarlier = useStore(({ past }) => past.at(-1) !== undefined);
  const step = useFailedStep();
  const title = problem.kind === 'mistake' ? 'This cannot be read' : 'The reading stopped';
  return (
    <ProblemCard
      title={step === undefined ? title : `Step ${step + 1} cannot run`}
      problem={problem}
    >
      <button type="button" onClick={readAgain}>
        Try again
      </button>
      {hasEarlier && (
        <button type="button" onClick={undo}>
          Go back
        </button>
      )}
    </ProblemCard>
  );
}

export function DataPane(): ReactNode {
  const overview = useStore((state) => (state.upload ?? state.data).overview);
  const problem = useStore(({ data, upload }) =>
    data.phase === 'failed' && !upload ? data.problem : undefined,
  );
  const done = useStore(({ conversion, upload }) =>
    conversion.phase === 'done' && !upload ? conversion : undefined,
  );
  const after = usePreviewedStep();
  if (problem && !done && after !== undefined) {
    return (
      <main className="pane data-pane">
        <div className="step-problem">
          <ReadingProblem problem={problem} />
        </div>
        <StepPreview after={after} />
      </main>
    );
  }
  if (problem && !done) {
    return (
      <main className="pane data-pane centred">
        <ReadingProblem problem={problem} />
        <p className="muted">
          Your settings stay. Correct them or the file and try again, or drop the data anew.
        </p>
        <Suggestions />
      </main>
    );
  }
  return (
    <main className="pane data-pane">
      {done && <ResultView result={done.result} seconds={done.seconds} />}
      {/* Hidden rather than removed, so that the zoom and the page are still there afterwards. */}
      <div className="working" hidden={!!done}>
        <Suggestions />
        <SampleLabel />
        {after !== undefined ? (
          <StepPreview after={after} />
        ) : overview ? (
          <>
            <ChartPanel names={overview.profile.columns.map(({ name }) => name)} />
            <Detail overview={overview} />
          </>
        ) : (
          <p className="blank muted">The lengths appear with the first rows.</p>
        )}
        <ReadingStrip />
      </div>
    </main>
  );
}

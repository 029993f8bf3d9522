// The middle pane: the chart over the rows, or what stands in their place.
import type { ReactNode } from 'react';
import { PHASES } from '../../app/base/wording.js';
import type { Overview } from '../../app/session/api.js';
import { ChartPanel } from '../chart/chart-panel.js';
import { Segmented } from '../controls/fields.js';
import { ProblemCard } from '../controls/problem-card.js';
import { ProgressBar } from '../controls/progress-bar.js';
import { readAgain, undo } from '../state/history.js';
import { closeData } from '../state/opening.js';
import { setState, useStore } from '../state/store.js';
import { BatchView } from './batch-view.js';
import { LossesProvider, LossesView } from './losses.js';
import { ResultView } from './result-view.js';
import { RowsView } from './rows-view.js';
import { Warnings } from './warnings.js';

function ReadingStrip(): ReactNode {
  const upload = useStore((state) => state.upload);
  const data = useStore((state) => state.data);
  if (!upload && data.phase !== 'reading') return null;
  const progress = upload?.progress ?? (data.phase === 'reading' ? data.progress : undefined);
  return (
    <div className="reading-strip" key={upload ? 'upload' : 'read'}>
      <ProgressBar
        label={upload ? 'Uploading' : PHASES[progress?.phase ?? 'read']}
        progress={progress}
      />
      <button type="button" onClick={() => (upload ? upload.cancel() : void closeData())}>
        Stop
      </button>
    </div>
  );
}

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

export function DataPane(): ReactNode {
  const overview = useStore((state) => (state.upload ?? state.data).overview);
  const problem = useStore(({ data, upload }) =>
    data.phase === 'failed' && !upload ? data.problem : undefined,
  );
  const done = useStore(({ conversion, upload }) =>
    conversion.phase === 'done' && !upload ? conversion : undefined,
  );
  const hasEarlier = useStore(({ past }) => past.at(-1) !== undefined);
  if (problem && !done) {
    return (
      <main className="pane data-pane centred">
        <ProblemCard
          title={problem.kind === 'mistake' ? 'This cannot be read' : 'The reading stopped'}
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
        <p className="muted">
          Your settings stay. Correct them or the file and try again, or drop the data anew.
        </p>
      </main>
    );
  }
  return (
    <main className="pane data-pane">
      {done && <ResultView result={done.result} seconds={done.seconds} />}
      {/* Hidden rather than removed, so that the zoom and the page are still there afterwards. */}
      <div className="working" hidden={!!done}>
        {overview ? (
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

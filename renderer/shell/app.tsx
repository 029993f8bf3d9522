import { useEffect, useState, type ReactNode } from 'react';
import { SourcePane } from '../columns/source-pane.js';
import { ProblemCard } from '../controls/problem-card.js';
import { DataPane } from '../detail/data-pane.js';
import { PlanPane } from '../plan/plan-pane.js';
import { openDrop } from '../state/opening.js';
import { closeDialog, isLocked, setState, useStore } from '../state/store.js';
import { BrowseDialog } from './browse-dialog.js';
import { ExportDialog } from './export-dialog.js';
import { Guard } from './guard.js';
import { Header } from './header.js';
import { HealthDialog } from './health-dialog.js';
import { Notes } from './notes.js';
import { Welcome } from './welcome.js';

/** Accepts files dropped anywhere on the window. */
function DropZone(): ReactNode {
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    const on = (
      type: 'dragenter' | 'dragleave' | 'dragover' | 'drop',
      act?: (transfer: DataTransfer) => void,
    ): void =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          event.preventDefault();
          act?.(event.dataTransfer);
        },
        { signal: stop.signal },
      );
    // `dragenter` on the next element fires before `dragleave` on the last, so a depth is counted.
    on('dragenter', () => setDepth((now) => now + 1));
    on('dragleave', () => setDepth((now) => Math.max(0, now - 1)));
    on('dragover');
    on('drop', (transfer) => {
      setDepth(0);
      closeDialog();
      void openDrop(transfer);
    });
    return () => stop.abort();
  }, []);
  return depth > 0 && <div className="drop-zone">Drop to open</div>;
}

function Dialogs(): ReactNode {
  const dialog = useStore((state) => state.dialog);
  if (dialog?.kind === 'browse')
    return <BrowseDialog what={dialog.what} onChoose={dialog.resolve} />;
  return dialog && (dialog.kind === 'export' ? <ExportDialog /> : <HealthDialog />);
}

export function App(): ReactNode {
  const hasData = useStore(({ draft, upload }) => (draft ?? upload) !== undefined);
  const locked = useStore(isLocked);
  const alert = useStore((state) => state.alert);
  return (
    <>
      <Header />
      <Notes />
      <Guard>
        {hasData ? (
          <div className="panes">
            <div className="contents" inert={locked}>
              <SourcePane />
            </div>
            <DataPane />
            <PlanPane />
          </div>
        ) : (
          <Welcome />
        )}
        <Dialogs />
      </Guard>
      {alert && (
        <div className="alert">
          <ProblemCard title="That did not work" problem={{ ...alert, fixes: [] }}>
            <button type="button" onClick={() => setState({ alert: undefined })}>
              Dismiss
            </button>
          </ProblemCard>
        </div>
      )}
      <DropZone />
    </>
  );
}

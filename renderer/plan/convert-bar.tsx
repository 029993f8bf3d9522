import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Fix } from '../../app/base/errors.js';
import { counted, PHASES } from '../../app/base/wording.js';
import { READ_AGAIN } from '../../app/config/advice.js';
import { describeRows } from '../../app/plan/ledger.js';
import { TextField } from '../controls/fields.js';
import { IconButton } from '../controls/icon-button.js';
import { applyFix, ProblemCard } from '../controls/problem-card.js';
import { ProgressBar } from '../controls/progress-bar.js';
import { baseName } from '../host/paths.js';
import { cancelConversion, canConvert, convert } from '../state/converting.js';
import { change, readAgain } from '../state/history.js';
import { attempt, choosePaths } from '../state/opening.js';
import {
  breachOf,
  planOf,
  useDraft,
  useStore,
  type Conversion,
  type State,
} from '../state/store.js';

/** Applies a fix. Consent to overwrite holds for one conversion, and is not saved as a setting. */
function mend(fix: Fix): void {
  if (fix.change.overwrite) void convert({ overwrite: true });
  else if (fix.label === READ_AGAIN.label) readAgain();
  else applyFix(fix);
}

function Status({ conversion }: { conversion: Conversion }): ReactNode {
  if (conversion.phase === 'running') {
    const { progress, cancelling } = conversion;
    const label = cancelling ? 'Clearing up' : progress ? PHASES[progress.phase] : 'Planning';
    return <ProgressBar label={label} progress={progress} />;
  }
  if (conversion.phase !== 'failed') return null;
  if (conversion.problem.kind === 'cancelled')
    return <p role="status">Cancelled. Nothing was written.</p>;
  return (
    <ProblemCard title="The conversion stopped" problem={conversion.problem} onFix={mend}>
      <button type="button" onClick={() => void convert()}>
        Try again
      </button>
    </ProblemCard>
  );
}

/** What stands in the way of the plan. It is here, beside the button, so that it is always in sight. */
function Obstacle(): ReactNode {
  const problem = useStore(({ assessment, draft, data }) =>
    data.phase === 'ready' ? assessment?.outcomes[draft!.strategy].problem : undefined,
  );
  const breach = useStore(breachOf);
  if (problem) return <ProblemCard title="This cannot be written yet" problem={problem} />;
  if (!breach) return null;
  return (
    <ProblemCard
      title="This is over the budget"
      problem={{ kind: 'mistake', message: breach, fixes: [] }}
    />
  );
}

/** While the button must wait, its text says for what. */
function buttonText(state: State): string {
  const { conversion, draft, data, pending, isOffline } = state;
  if (conversion.phase === 'running') return 'Cancel';
  if (draft!.histogram) return 'A histogram has no rows to convert';
  if (data.phase === 'failed' && data.problem.step !== undefined)
    return `Convert once step ${data.problem.step + 1} can run`;
  if (isOffline) return 'Convert once the connection is back';
  if (data.phase === 'failed') return 'Convert once the data can be read';
  if (data.phase !== 'ready') return 'Convert once all rows are read';
  if (pending) return 'Convert once the figures are in';
  const plan = planOf(state);
  return plan ? `Convert to ${counted(plan.records, 'record')}` : 'Convert';
}

export function ConvertBar(): ReactNode {
  const { output = '', histogram } = useDraft();
  const conversion = useStore((state) => state.conversion);
  const isReady = useStore(canConvert);
  const plan = useStore(planOf);
  const buttonLabel = useStore(buttonText);
  const running = conversion.phase === 'running';
  const chooseFolder = async (): Promise<void> => {
    const [parent] = await choosePaths('folder');
    if (parent !== undefined)
      change({ output: `${parent.replace(/[/\\]$/, '')}/${baseName(output || 'tfrecords')}` });
  };
  return (
    <div className="convert-bar">
      {!running && <Obstacle />}
      <Status conversion={conversion} />
      {!running && !histogram && (
        <TextField
          setting="output"
          value={output}
          onCommit={(text) => change({ output: text.trim() || undefined })}
        >
          <IconButton
            icon={FolderOpen}
            label="Choose where to put it"
            onClick={() => void attempt(chooseFolder)}
          />
        </TextField>
      )}
      <button
        type="button"
        className={running ? 'wide' : 'wide primary'}
        aria-disabled={running ? conversion.cancelling : !isReady}
        title={plan && describeRows(plan.ledger)}
        // The second click of a double click must not cancel what the first one started.
        onClick={({ detail }) => (running ? detail < 2 && cancelConversion() : void convert())}
      >
        {buttonLabel}
      </button>
    </div>
  );
}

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
import { planOf, useDraft, useStore, type Conversion } from '../state/store.js';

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

export function ConvertBar(): ReactNode {
  const { output = '', histogram } = useDraft();
  const conversion = useStore((state) => state.conversion);
  const isReady = useStore(canConvert);
  const plan = useStore(planOf);
  const running = conversion.phase === 'running';
  const chooseFolder = async (): Promise<void> => {
    const [parent] = await choosePaths('folder');
    if (parent !== undefined)
      change({ output: `${parent.replace(/[/\\]$/, '')}/${baseName(output || 'tfrecords')}` });
  };
  return (
    <div className="convert-bar">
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
        {running
          ? 'Cancel'
          : histogram
            ? 'A histogram has no rows to convert'
            : plan
              ? `Convert to ${counted(plan.records, 'record')}`
              : 'Convert'}
      </button>
    </div>
  );
}

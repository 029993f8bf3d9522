// What shows while the rows are on their way.
import type { ReactNode } from 'react';
import { counted, PHASES } from '../../app/base/wording.js';
import { ProgressBar } from '../controls/progress-bar.js';
import { useReading } from '../state/follow.js';
import { stopReading } from '../state/stopping.js';
import { useStore } from '../state/store.js';

export function ReadingStrip(): ReactNode {
  const upload = useStore((state) => state.upload);
  const data = useStore((state) => state.data);
  const running = useReading((state) => state.running);
  if (!upload && data.phase !== 'reading') return null;
  const progress = upload?.progress ?? (data.phase === 'reading' ? data.progress : undefined);
  const label = running ? `Running ${running}` : PHASES[progress?.phase ?? 'read'];
  return (
    <div className="reading-strip" key={upload ? 'upload' : 'read'}>
      <ProgressBar label={upload ? 'Uploading' : label} progress={progress} />
      <button type="button" onClick={() => (upload ? upload.cancel() : stopReading())}>
        Stop
      </button>
    </div>
  );
}

export function SampleLabel(): ReactNode {
  const rows = useStore(({ data, upload }) => (upload ?? data).overview?.sampleRows);
  return (
    rows !== undefined && (
      <p className="sample-label" role="status">
        <b>Sample.</b> From the first {counted(rows, 'row')}. The rest follows.
      </p>
    )
  );
}

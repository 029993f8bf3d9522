import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { problemOfCall } from '../../app/session/channel.js';
import { Code } from '../controls/code.js';
import { Modal } from '../controls/modal.js';
import { Message } from '../controls/problem-card.js';
import { bridge, host } from '../host/connection.js';
import { download } from '../host/save.js';
import { closeDialog, useDraft } from '../state/store.js';
import { useCall } from '../state/use-call.js';

export function ExportDialog(): ReactNode {
  const draft = useDraft();
  const { output, problem } = useCall('describe', { draft });
  const [status, setStatus] = useState('');
  const save = (): void =>
    void host.call('save', { draft }).then(
      (file) => setStatus(file === undefined ? '' : `Saved as ${file}`),
      (error: unknown) => setStatus(problemOfCall(error).message),
    );
  return (
    <Modal title="Export" onClose={closeDialog}>
      {problem && (
        <p role="alert">
          <Message text={problem.message} />
        </p>
      )}
      {output && !draft.histogram && (
        <>
          <h3 className="eyebrow">pipeline.yaml</h3>
          <Code label="pipeline" text={output.yaml} />
          <div className="cluster">
            <button
              type="button"
              className="primary"
              onClick={() => (bridge ? save() : download('pipeline.yaml', output.yaml))}
            >
              <Download size={14} /> {bridge ? 'Save…' : 'Download'}
            </button>
            <span className="muted" role="status">
              <Message text={status || 'Open it here to come back to these settings.'} />
            </span>
          </div>
        </>
      )}
      {output && (
        <>
          <h3 className="eyebrow">The same as a command</h3>
          <Code label="command" text={output.command} />
          {output.command.startsWith('hemline run') && (
            <p className="muted">
              Some of these settings have no flag, so the command reads them from the file.
            </p>
          )}
        </>
      )}
    </Modal>
  );
}

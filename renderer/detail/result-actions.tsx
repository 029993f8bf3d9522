// What can be done with a folder once it is written.
import { useState, type ReactNode } from 'react';
import { describeVerified } from '../../app/calls/verify-text.js';
import type { ExportKind, Input } from '../../app/session/api.js';
import { problemOfCall } from '../../app/session/channel.js';
import { Message } from '../controls/problem-card.js';
import { bridge, host } from '../host/connection.js';
import { download } from '../host/save.js';

interface Action {
  label: string;
  /** Shown while it runs. */
  doing: string;
  /** Runs the action, and resolves to the message to show. */
  run: () => Promise<string>;
}

function Actions({ actions }: { actions: readonly Action[] }): ReactNode {
  const [status, setStatus] = useState<{ text: string; busy?: boolean; failed?: boolean }>();
  const start = ({ doing, run }: Action): void => {
    if (status?.busy) return;
    setStatus({ text: doing, busy: true });
    run().then(
      (text) => setStatus({ text }),
      (error: unknown) => setStatus({ text: problemOfCall(error).message, failed: true }),
    );
  };
  return (
    <div className="buttons">
      {actions.map((action) => (
        <button
          key={action.label}
          type="button"
          aria-disabled={status?.busy}
          onClick={() => start(action)}
        >
          {action.label}
        </button>
      ))}
      <span role="status" className={status?.failed ? 'lost-text' : 'muted'}>
        {status && <Message text={status.text} />}
      </span>
    </div>
  );
}

export function Verify({ folder }: { folder: string }): ReactNode {
  const check = (label: string, doing: string, how?: Partial<Input<'verify'>>): Action => ({
    label,
    doing,
    run: async () => `Sound: ${describeVerified(await host.call('verify', { folder, ...how }))}`,
  });
  return (
    <Actions
      actions={[
        check('Verify', 'Reading every record…'),
        check('Verify against the source', 'Comparing every value…', { againstSource: true }),
        check('Verify in TensorFlow', 'Starting Python…', { python: true }),
      ]}
    />
  );
}

export function Exports({ folder }: { folder: string }): ReactNode {
  const exporting = (label: string, kind: ExportKind, name = ''): Action => ({
    label,
    doing: 'Exporting…',
    async run() {
      const { files, text } = await host.call('export', { kind, folder });
      if (text === undefined) return `Wrote ${files.at(-1)}, and an index for each shard.`;
      if (!bridge) download(name, text);
      const file = bridge ? await host.call('saveText', { name, text }) : name;
      return file === undefined ? '' : `Saved as ${file}.`;
    },
  });
  return (
    <Actions
      actions={[
        exporting('Export for PyTorch', 'torch'),
        exporting('Export as tf.data code', 'tf-data', 'apply_plan.py'),
        exporting('Export as a Spark job', 'spark', 'job.py'),
        exporting('Export a report', 'report', 'report.html'),
      ]}
    />
  );
}

// What can be done with a folder once it is written.
import { useState, type ReactNode } from 'react';
import { describeVerified } from '../../app/calls/verify-text.js';
import type { Converted, ExportKind, Input, Output } from '../../app/session/api.js';
import { problemOfCall } from '../../app/session/channel.js';
import { Message } from '../controls/problem-card.js';
import { bridge, host } from '../host/connection.js';
import { download } from '../host/save.js';
import { checkResult } from '../state/results.js';

interface Action {
  label: string;
  /** What it is for, where the label cannot say. */
  hint?: string;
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
          title={action.hint}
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

/** Runs a call on the folder, which must hold `result` both before and after it. */
async function on<Answer>(
  result: Converted,
  call: (folder: string) => Promise<Answer>,
): Promise<Answer> {
  await checkResult(result);
  return call(result.output).finally(() => checkResult(result));
}

export function Verify({ result }: { result: Converted }): ReactNode {
  const check = (label: string, doing: string, how?: Partial<Input<'verify'>>): Action => ({
    label,
    doing,
    run: async () =>
      `Sound: ${describeVerified(await on(result, (folder) => host.call('verify', { folder, ...how })))}`,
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

export function Exports({ result }: { result: Converted }): ReactNode {
  const make = (kind: ExportKind): Promise<Output<'export'>> =>
    on(result, (folder) => host.call('export', { kind, folder }));
  /** An export that is written beside the shards. */
  const adding = (label: string, kind: ExportKind, hint: string): Action => ({
    label,
    hint,
    doing: 'Exporting…',
    async run() {
      const { files, notices } = await make(kind);
      const indexes = files.length > 1 ? ', and an index for each shard' : '';
      return [`Wrote ${files.at(-1)}${indexes}.`, ...notices].join(' ');
    },
  });
  /** An export that is one file, which the user saves as `name`. */
  const saving = (label: string, kind: ExportKind, name: string, hint: string): Action => ({
    label,
    hint,
    doing: 'Exporting…',
    async run() {
      const text = (await make(kind)).text!;
      if (!bridge) download(name, text);
      const file = bridge ? await host.call('saveText', { name, text }) : name;
      return file === undefined ? '' : `Saved as ${file}.`;
    },
  });
  return (
    <>
      <Actions
        actions={[
          adding('Export for PyTorch', 'torch', 'Adds a PyTorch dataset to the folder'),
          adding('Export for Grain', 'grain', 'Adds a Grain source, for JAX, to the folder'),
          adding(
            'Update the loader',
            'loader',
            "Writes this release's loader.py into the folder, and keeps a copy of an edited one",
          ),
        ]}
      />
      <h3 className="eyebrow">Take it elsewhere</h3>
      <Actions
        actions={[
          saving(
            'Export for new examples',
            'prepare',
            'prepare.py',
            'Python that makes a batch of new examples as these were made, for prediction',
          ),
          saving(
            'Export as tf.data code',
            'tf-data',
            'apply_plan.py',
            'Python that gives a dataset of your own this layout',
          ),
          saving(
            'Export as a Spark job',
            'spark',
            'job.py',
            'A PySpark job that writes such a folder on a cluster',
          ),
          saving(
            'Export a report',
            'report',
            'report.html',
            "A page with this folder's lengths, layout and ledger",
          ),
        ]}
      />
    </>
  );
}

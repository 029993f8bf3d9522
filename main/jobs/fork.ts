import { fork } from 'node:child_process';
import type { Reply } from '../../app/api.js';
import { JOB_SCRIPT, type Spawn } from './jobs.js';

/** Runs jobs in a child of plain Node, working in `folder`. */
export function forkJobs(folder: string): Spawn {
  return (events) => {
    const child = fork(JOB_SCRIPT, {
      cwd: folder,
      serialization: 'advanced',
      stdio: ['ignore', 2, 2, 'ipc'],
    });
    child.on('message', (reply: Reply) => events.onReply(reply));
    // A failure to start or to send is followed by `close`, which reports it.
    child.on('error', () => undefined);
    child.on('close', (code, signal) => events.onExit(signal ?? `exit code ${code}`));
    return { send: (message) => child.send(message), kill: () => child.kill('SIGKILL') };
  };
}

import { fork, spawn, type StdioOptions } from 'node:child_process';
import type { Reply } from '../../app/session/api.js';
import { isInstalledApp } from '../../app/system/installation.js';
import { jobEnvironment } from './environment.js';
import { JOB_SCRIPT, JOB_SWITCH, type Spawn } from './jobs.js';

/** Runs jobs in a child process that has no window, working in `folder`. */
export function forkJobs(folder: string): Spawn {
  return (events) => {
    const stdio: StdioOptions = ['ignore', 2, 2, 'ipc'];
    const env = jobEnvironment();
    const options = { cwd: folder, env, serialization: 'advanced', stdio } as const;
    // A fuse keeps the app's binary from acting as Node. The sandbox is for pages, and this has none.
    const child = isInstalledApp
      ? spawn(process.execPath, ['--no-sandbox', JOB_SWITCH], options)
      : fork(JOB_SCRIPT, options);
    child.on('message', (reply: Reply) => events.onReply(reply));
    // A failure to start or to send is followed by `close`, which reports it.
    child.on('error', () => undefined);
    child.on('close', (code, signal) => events.onExit(signal ?? `exit code ${code}`));
    return { send: (message) => child.send(message), kill: () => child.kill('SIGKILL') };
  };
}

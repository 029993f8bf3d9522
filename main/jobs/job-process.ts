// The process that holds a window's rows and runs its jobs: a utility process under Electron, and
// a child process under `hemline serve`.
import { constants, getPriority, setPriority } from 'node:os';
import type { ParentPort } from 'electron';
import type { Reply } from '../../app/session/api.js';
import { carryOver } from '../../app/session/carry-over.js';
import { Answerer } from '../../app/session/channel.js';
import { openSession } from '../../app/session/session.js';
import { countSkippedRows } from '../../app/session/skipped-rows.js';
import type { JobMessage } from './jobs.js';
import { tuneProcess } from './tune.js';

tuneProcess();
// Reading takes every core, and the window must still be drawn.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

const port = process.parentPort as ParentPort | undefined;
const answers = { ...openSession(), carry: carryOver, skipped: countSkippedRows };
const answerer = new Answerer(answers, (reply: Reply) => {
  if (port) port.postMessage(reply);
  else if (process.connected) process.send!(reply);
});

function end(): void {
  void answerer.cancelAll().then(() => process.exit(0));
}

function receive(message: JobMessage): void {
  if (message === 'end') end();
  else answerer.receive(message);
}

if (port) port.on('message', ({ data }) => receive(data as JobMessage));
else process.on('message', receive).on('disconnect', end);
// Ctrl+C in a terminal reaches this process too, which must clear up before it goes.
process.on('SIGINT', end).on('SIGTERM', end);
// In a utility process this would only be a warning, and its call would wait for ever.
process.on('unhandledRejection', (error) => {
  console.error(error);
  process.exit(1);
});

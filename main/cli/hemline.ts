#!/usr/bin/env node
import { constants } from 'node:os';
import { CommanderError } from 'commander';
import { codeOf, HemlineError, UsageError } from '../../app/base/errors.js';
import { tuneProcess } from '../jobs/tune.js';
import { makeProgram } from './program.js';
import { stopWithParent } from './relaunch.js';
import { Reporter } from './reporter.js';
import { printable } from './text.js';

tuneProcess();
const reporter = new Reporter();
const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  // The first lets the job clear up. The second finds no listener, and ends the process at once.
  process.once(signal, () => stop.abort(128 + constants.signals[signal]));
}
stopWithParent(stop);
// Notices that no one reads any more are no reason to abandon a job halfway.
process.stderr.on('error', () => undefined);
process.stdout.on('error', (error) => {
  // The reader has had enough, as with `| head`.
  if (codeOf(error) !== 'EPIPE' && !stop.signal.aborted) throw error;
});

function print(lines: string[]): void {
  reporter.clear();
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

function exitCodeFor(error: unknown): number {
  reporter.clear();
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (stop.signal.aborted) {
    console.error('Stopped. Nothing was written.');
    return stop.signal.reason as number;
  }
  if (error instanceof HemlineError) {
    console.error(`error: ${printable(error.message)}`);
    return error instanceof UsageError ? 2 : 1;
  }
  console.error('error: this is a bug in Hemline. Please report it, with what follows.\n', error);
  return 1;
}

try {
  // Only the help needs every kind of step, so no other command waits for them to load.
  const wantsHelp = process.argv.some((word) => ['-h', '--help', 'help'].includes(word));
  const kinds = wantsHelp ? (await import('../../app/steps/describe.js')).describeKinds() : [];
  await makeProgram(reporter.options(stop.signal), print, kinds).parseAsync();
} catch (error) {
  process.exitCode = exitCodeFor(error);
}

// Starts the command again where TensorFlow needs another environment than it was started with.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Command } from 'commander';
import { isInstalledApp } from '../../app/system/installation.js';
import { jobEnvironment, needsNewProcess } from '../jobs/environment.js';

/** The windows give that environment to their job processes, and a link has no use for it. */
const STAY = ['app', 'serve', 'link-tensorflow'];

const RELAUNCHED = 'HEMLINE_RELAUNCHED';

/** A parent that is killed cannot pass that on, but its channel to this process then closes. */
export function stopWithParent(stop: AbortController): void {
  if (!process.env[RELAUNCHED]) return;
  delete process.env[RELAUNCHED];
  const abort = (): void => stop.abort(128 + constants.signals.SIGTERM);
  if (process.connected) process.once('disconnect', abort);
  else abort();
  process.channel?.unref();
}

/** Returns only if this process is to run `command` itself. */
export async function relaunchForLibrary(command: Command, signal?: AbortSignal): Promise<void> {
  if (STAY.includes(command.name()) || command.opts().reset) return;
  const prefix = command.name() === 'use-tensorflow' ? command.args[0] : undefined;
  if (!needsNewProcess(prefix)) return;
  // Without the two dashes, Electron on Windows refuses whatever follows a word like gpu:0.
  const flags = isInstalledApp ? ['--no-sandbox', '--'] : process.execArgv;
  const child = spawn(process.execPath, [...flags, ...process.argv.slice(1)], {
    env: { ...jobEnvironment(prefix), [RELAUNCHED]: '1' },
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
  // On Windows a signal would end the child before it has cleared up.
  signal?.addEventListener('abort', () => child.connected && child.disconnect());
  const [code, killedBy] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  process.exit(code ?? 128 + constants.signals[killedBy]);
}

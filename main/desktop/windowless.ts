// Runs a script of ours in Electron's main process, as Node would. Electron starts its toolkit only
// once its main module has been evaluated, so whatever that module awaits needs no display.
import { pathToFileURL } from 'node:url';
import { installedPath } from '../../app/system/installation.js';
import { JOB_SCRIPT } from '../jobs/jobs.js';

async function runScript(script: string): Promise<void> {
  // Electron stops waiting when the event loop is empty, as it is while WebAssembly compiles.
  setInterval(() => undefined, 1000);
  // By default Electron shows a dialog for an uncaught exception, and only warns of an unhandled
  // rejection. Exit on both, as Node does.
  for (const event of ['uncaughtException', 'unhandledRejection']) {
    process.on(event, (error) => {
      console.error(error);
      process.exit(1);
    });
  }
  await import(pathToFileURL(script).href);
}

/** Returns the exit code, once stdout and stderr have been flushed. */
export async function runCommand(args: string[]): Promise<number> {
  // Commander knows that a packaged app has no script among its arguments.
  process.argv = [process.execPath, ...args];
  await runScript(installedPath('dist/bin/hemline.js'));
  for (const stream of [process.stdout, process.stderr])
    await new Promise((resolve) => stream.write('', resolve));
  return Number(process.exitCode ?? 0);
}

/** The job process of `hemline serve`, which exits by itself. */
export async function runJob(): Promise<never> {
  await runScript(JOB_SCRIPT);
  return new Promise(() => undefined);
}

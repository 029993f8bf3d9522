// `hemline app` and `hemline serve`.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { InvalidArgumentError, type Command } from 'commander';
import { UsageError } from '../../app/base/errors.js';
import type { JobOptions } from '../../app/system/job.js';
import { lacksDisplay, openDesktop } from './open-desktop.js';

const SOURCES = 'data files, folders or globs, a pipeline.yaml, or an output folder';
const UPLOADS = 'hemline-uploads';

interface ServeFlags {
  port?: number;
  open: boolean;
  uploads: string;
}

function toPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError('Expected a number up to 65535.');
}

function checkSources(sources: readonly string[]): void {
  const missing = sources.find((source) => !existsSync(source) && !/[*?{[]/.test(source));
  if (missing !== undefined)
    throw new UsageError(`${missing} is no command, file or folder. See \`hemline --help\`.`);
}

async function serveUntilStopped(
  sources: string[],
  flags: ServeFlags,
  { signal, onNotice }: JobOptions,
  print: (lines: string[]) => void,
): Promise<void> {
  const { serve } = await import('../server/server.js');
  signal?.throwIfAborted();
  const stopped = once(signal!, 'abort');
  const server = await serve({ ...flags, sources });
  const { port } = new URL(server.address);
  print([server.address]);
  onNotice?.(
    `From another machine, first run: ssh -L ${port}:127.0.0.1:${port} HOST. Ctrl+C stops the server.`,
  );
  // A remote editor's terminal has no display, but sets BROWSER to open the user's own.
  if (flags.open && (!lacksDisplay() || process.env.BROWSER)) {
    const { default: open } = await import('open');
    await open(server.address).catch(() => onNotice?.('No browser could be opened.'));
  }
  await stopped;
  await server.close();
}

export function addWindowCommands(
  program: Command,
  options: JobOptions,
  print: (lines: string[]) => void,
): void {
  program
    .command('app', { isDefault: true })
    .description('open the desktop app, or else serve; the default command')
    .argument('[source...]', SOURCES)
    .action(async (sources: string[]) => {
      checkSources(sources);
      const obstacle = await openDesktop(sources, options);
      if (!obstacle) return;
      options.onNotice?.(`The window runs in a browser, at the address below. ${obstacle}`);
      await serveUntilStopped(sources, { open: true, uploads: UPLOADS }, options, print);
    });

  program
    .command('serve')
    .description('the same window in a browser, for data on another machine')
    .argument('[source...]', SOURCES)
    .option(
      '--port <N>',
      'the port on the loopback address, or 0 for a free one; by default 8737, or a free one if that is taken',
      toPort,
    )
    .option('--no-open', 'do not open a browser')
    .option('--uploads <DIR>', 'where dropped files are kept', UPLOADS)
    .action((sources: string[], flags: ServeFlags) => {
      checkSources(sources);
      return serveUntilStopped(sources, flags, options, print);
    });
}

// `hemline app` and `hemline serve`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { DataError, UsageError } from '../../app/base/errors.js';
import { shellWord } from '../../app/base/wording.js';
import { addonFile } from '../../app/system/addon-file.js';
import { installedPath } from '../../app/system/installation.js';
import type { JobOptions } from '../../app/system/job.js';
import { findElectron } from '../desktop/binary.js';

const SOURCES = 'data files, folders or globs, a pipeline.yaml, or an output folder';

function toPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError('Expected a number up to 65535.');
}

function lacksDisplay(): boolean {
  return process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
}

function checkSources(sources: readonly string[]): void {
  const missing = sources.find((source) => !existsSync(source) && !/[*?{[]/.test(source));
  if (missing !== undefined)
    throw new UsageError(`${missing} is no command, file or folder. See \`hemline --help\`.`);
}

async function openApp(sources: string[], { signal }: JobOptions): Promise<void> {
  const cannot = (reason: string): DataError =>
    new DataError(
      `The desktop app cannot open, as ${reason}. The same window runs in a browser: ` +
        ['hemline', 'serve', ...sources].map(shellWord).join(' '),
    );
  checkSources(sources);
  const binary = findElectron({ download: !lacksDisplay() });
  if (!binary) throw cannot("Electron's binary is not installed");
  if (lacksDisplay()) throw cannot('there is no display');
  // Electron could not compile it.
  addonFile();
  // Editors that are built on Electron set this in their terminals.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const paths = sources.map((source) => path.resolve(source));
  const child = spawn(binary, [installedPath(), ...paths], {
    env,
    stdio: 'inherit',
  });
  signal?.addEventListener('abort', () => child.kill());
  const [code, killedBy] = (await once(child, 'exit')) as [number | null, string | null];
  if (code !== 0 && !signal?.aborted)
    throw cannot(`Electron ended with ${killedBy ?? `exit code ${code}`}`);
}

export function addWindowCommands(
  program: Command,
  options: JobOptions,
  print: (lines: string[]) => void,
): void {
  program
    .command('app', { isDefault: true })
    .description('open the desktop app; the default command')
    .argument('[source...]', SOURCES)
    .action((sources: string[]) => openApp(sources, options));

  program
    .command('serve')
    .description('the same window in a browser, for data on another machine')
    .argument('[source...]', SOURCES)
    .option(
      '--port <N>',
      'on the loopback address; 0 takes a free one; by default 8737, or a free one if that is taken',
      toPort,
    )
    .option('--no-open', 'do not open a browser')
    .option('--uploads <DIR>', 'where dropped files are kept', 'hemline-uploads')
    .action(async (sources: string[], flags: { port?: number; open: boolean; uploads: string }) => {
      checkSources(sources);
      const { serve } = await import('../server/server.js');
      const stopped = once(options.signal!, 'abort');
      const server = await serve({ ...flags, sources });
      const { port } = new URL(server.address);
      print([server.address]);
      options.onNotice?.(
        `From another machine, first run: ssh -L ${port}:127.0.0.1:${port} HOST. Ctrl+C stops the server.`,
      );
      if (flags.open && !lacksDisplay()) {
        const { default: open } = await import('open');
        await open(server.address).catch(() => options.onNotice?.('No browser could be opened.'));
      }
      await stopped;
      await server.close();
    });
}

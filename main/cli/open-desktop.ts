// Starts the desktop app from the command line, or finds out why it cannot start.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { DataError, reasonOf } from '../../app/base/errors.js';
import { shellWord } from '../../app/base/wording.js';
import { addonFile } from '../../app/system/addon-file.js';
import { installedPath } from '../../app/system/installation.js';
import type { JobOptions } from '../../app/system/job.js';
import { downloadElectron, electronPackage, findElectron } from '../desktop/binary.js';
import { HAS_LAUNCHER } from '../desktop/launcher-channel.js';

export function lacksDisplay(): boolean {
  return process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
}

/** What to do about an Electron that ended before its window was up. */
export function startRemedy(binary: string, ending: string): string {
  if (process.platform === 'linux' && process.getuid?.() === 0)
    return 'Its sandbox does not run as root. Use another account, or set ELECTRON_DISABLE_SANDBOX=1 to do without the sandbox.';
  // Chromium stops itself with this signal when it cannot make its sandbox.
  if (process.platform !== 'linux' || ending !== 'SIGTRAP')
    return 'Any message of its own is above.';
  const helper = shellWord(path.join(path.dirname(binary), 'chrome-sandbox'));
  return `On Ubuntu 24.04 and later, AppArmor blocks its sandbox. To allow that, run: sudo chown root ${helper} && sudo chmod 4755 ${helper}`;
}

async function runElectron(
  binary: string,
  sources: readonly string[],
  signal?: AbortSignal,
): Promise<string | undefined> {
  // Editors that are built on Electron set this in their terminals.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const child = spawn(binary, [installedPath(), ...sources.map((source) => path.resolve(source))], {
    env: { ...env, [HAS_LAUNCHER]: '1' },
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
  let hadWindow = false;
  child.on('message', () => (hadWindow = true));
  signal?.addEventListener('abort', () => child.kill());
  try {
    await once(child, 'exit');
  } catch (error) {
    return `Electron did not start (${reasonOf(error)}).`;
  }
  if (child.exitCode === 0 || signal?.aborted) return undefined;
  const ending = child.signalCode ?? `exit code ${child.exitCode}`;
  if (hadWindow)
    throw new DataError(
      `Electron ended with ${ending}. Start it again, or use the same window in a browser with the command \`serve\`.`,
    );
  return `Electron ended with ${ending} before its window was up. ${startRemedy(binary, ending)}`;
}

/** Runs the desktop app until it is closed. If it cannot open a window, this returns the reason. */
export async function openDesktop(
  sources: readonly string[],
  { signal, onNotice }: JobOptions,
): Promise<string | undefined> {
  const folder = electronPackage();
  if (!folder) return "Hemline's npm package has no Electron.";
  if (lacksDisplay()) return 'There is no display.';
  if (!findElectron() && !process.env.ELECTRON_OVERRIDE_DIST_PATH) {
    onNotice?.('Downloading Electron, which is needed only once.');
    const failure = await downloadElectron(folder, signal);
    if (failure)
      return `Electron could not be downloaded (${failure}). Behind a proxy, set HTTPS_PROXY.`;
  }
  const binary = findElectron();
  if (!binary) return "Electron's binary is not installed.";
  // Electron could not compile the addon, so a missing one is compiled now.
  addonFile();
  return runElectron(binary, sources, signal);
}

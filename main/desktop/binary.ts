// Electron's binary, which its npm package downloads only when it is first needed.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../app/base/errors.js';

const require = createRequire(import.meta.url);

/** The folder of the `electron` package. A checkout has it, and Hemline's npm package does not. */
export function electronPackage(): string | undefined {
  try {
    return path.dirname(require.resolve('electron'));
  } catch {
    return undefined;
  }
}

/** The path of the binary, if it is here. */
export function findElectron(): string | undefined {
  const folder = electronPackage();
  if (!folder) return undefined;
  // Without a finished download, which ends with path.txt, requiring the package would start one.
  const isUnpacked = ['dist', 'path.txt'].every((name) => existsSync(path.join(folder, name)));
  if (!isUnpacked && !process.env.ELECTRON_OVERRIDE_DIST_PATH) return undefined;
  const binary = require('electron') as string;
  return existsSync(binary) ? binary : undefined;
}

/** Runs the installer of the package in `folder`. If that fails, it returns the reason. */
export async function downloadElectron(
  folder: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  // Without this variable the installer ignores HTTP_PROXY and HTTPS_PROXY.
  const env = { ELECTRON_GET_USE_PROXY: 'true', ...process.env };
  try {
    await promisify(execFile)(process.execPath, [path.join(folder, 'install.js')], { env, signal });
    return undefined;
  } catch (error) {
    signal?.throwIfAborted();
    return /Error: (.*)/.exec(messageOf(error))?.[1] ?? 'its installer failed';
  }
}

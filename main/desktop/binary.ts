import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

/**
 * The path of Electron's binary. Requiring the `electron` package downloads a missing binary, so
 * that is done only with `download`.
 */
export function findElectron({ download }: { download: boolean }): string | undefined {
  const require = createRequire(import.meta.url);
  try {
    const unpacked = path.join(path.dirname(require.resolve('electron')), 'dist');
    if (!download && !existsSync(process.env.ELECTRON_OVERRIDE_DIST_PATH ?? unpacked))
      return undefined;
    const binary = require('electron') as string;
    return existsSync(binary) ? binary : undefined;
  } catch {
    return undefined;
  }
}

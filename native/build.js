// Compiles what has changed in the addon. With HEMLINE_STRICT_BUILD=1, a warning is an error.
import { headerFolders, NOT_BUILT, runGyp } from './gyp.js';

const built = runGyp(import.meta.dirname, [
  'configure',
  'build',
  ...Object.entries(headerFolders()).map(([name, folder]) => `--${name}=${folder}`),
  `--strict=${process.env.HEMLINE_STRICT_BUILD === '1' ? 1 : 0}`,
]);
if (!built) {
  console.error(NOT_BUILT);
  process.exitCode = 1;
}

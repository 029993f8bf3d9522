// Compiles what has changed in the addon. With HEMLINE_STRICT_BUILD=1, a warning is an error.
import { createRequire } from 'node:module';
import path from 'node:path';
import { runGyp } from './gyp.js';

const { resolve } = createRequire(import.meta.url);
const built = runGyp(import.meta.dirname, [
  'configure',
  'build',
  `--simdjson_dir=${path.dirname(resolve('@nozbe/simdjson/src/simdjson.h'))}`,
  `--addon_api_dir=${path.dirname(resolve('node-addon-api/napi.h'))}`,
  `--strict=${process.env.HEMLINE_STRICT_BUILD === '1' ? 1 : 0}`,
]);
if (!built) {
  console.error(
    "Hemline's addon did not build. It needs Python 3, make and a C++20 compiler: " +
      "g++ 11 or later, Xcode's command line tools, or Visual Studio's build tools.",
  );
  process.exitCode = 1;
}

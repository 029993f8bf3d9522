import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { DataError } from '../base/errors.js';
import { installedPath, isInstalledApp, packageInfo } from '../system/installation.js';
import { BINDING_PACKAGE, linkFolder } from './binding.js';
import { saveLibrary, WHEEL_LIBRARY } from './library.js';

/** PyPI's TensorFlow for Linux has the C API in its C++ library. This gives its files the usual names. */
function prefixOfWheel(wheel: string): string {
  const prefix = path.join(linkFolder(), 'wheel');
  const framework = 'libtensorflow_framework.so.2';
  rmSync(prefix, { recursive: true, force: true });
  mkdirSync(path.join(prefix, 'lib'), { recursive: true });
  for (const [name, target] of [
    ['include', 'include'],
    ['lib/libtensorflow.so', WHEEL_LIBRARY],
    [`lib/${WHEEL_LIBRARY}`, WHEEL_LIBRARY],
    ['lib/libtensorflow_framework.so', framework],
    [`lib/${framework}`, framework],
  ] as const)
    symlinkSync(path.resolve(wheel, target), path.join(prefix, name));
  return prefix;
}

/**
 * Builds the binding against the libtensorflow in `given`, a prefix or the folder of Python's
 * `tensorflow` package, which must stay where it is. npm
 * removes the package when its own download fails, so it is first fetched without that step.
 * Returns the folder of the build. The tools' output goes to standard error.
 */
export async function linkTensorflow(given: string): Promise<string> {
  if (isInstalledApp) {
    throw new DataError(
      'The installed app compiles nothing. `hemline use-tensorflow PREFIX` runs it on another libtensorflow.',
    );
  }
  const prefix = existsSync(path.join(given, WHEEL_LIBRARY)) ? prefixOfWheel(given) : given;
  const libraries = ['libtensorflow.so', 'libtensorflow.2.dylib', 'tensorflow.lib'];
  const missing = [['include/tensorflow/c/c_api.h'], libraries.map((name) => `lib/${name}`)].find(
    (choices) => !choices.some((file) => existsSync(path.join(prefix, file))),
  );
  if (missing) {
    throw new DataError(
      `${prefix} has no ${missing[0]}. Name the folder that holds libtensorflow's include and lib, such as ` +
        'the one made by: micromamba create -p PREFIX -c conda-forge libtensorflow=2.15.0',
    );
  }
  const folder = linkFolder();
  const binding = path.join(folder, 'node_modules', BINDING_PACKAGE);
  if (!existsSync(path.join(binding, 'binding.gyp'))) {
    mkdirSync(folder, { recursive: true });
    const dependencies = { [BINDING_PACKAGE]: packageInfo.optionalDependencies[BINDING_PACKAGE] };
    writeFileSync(
      path.join(folder, 'package.json'),
      JSON.stringify({ private: true, dependencies }),
    );
    const npm = spawnSync(
      'npm install --prefix . --ignore-scripts --no-audit --no-fund --loglevel error',
      {
        cwd: folder,
        shell: true,
        stdio: ['ignore', 2, 2],
      },
    );
    if (npm.status !== 0)
      throw new DataError(`npm could not fetch ${BINDING_PACKAGE}. Its message is above.`);
  }

  const deps = path.join(binding, 'deps');
  const modulePath = path.join(binding, 'lib/napi-v8');
  for (const old of [deps, modulePath]) rmSync(old, { recursive: true, force: true });
  symlinkSync(path.resolve(prefix), deps, 'junction');
  const { runGyp } = (await import(pathToFileURL(installedPath('native/gyp.js')).href)) as {
    runGyp: (folder: string, args: string[]) => boolean;
  };
  if (
    !runGyp(binding, [
      'rebuild',
      '--module_name=tfjs_binding',
      `--module_path=${modulePath}`,
      '--napi_build_version=8',
    ])
  ) {
    throw new DataError(
      `The binding did not build against ${prefix}. The compiler's message is above.`,
    );
  }
  // An earlier `use-tensorflow` would take the place of this library.
  if (!process.env.HEMLINE_TENSORFLOW_DIR) saveLibrary(undefined);
  return folder;
}

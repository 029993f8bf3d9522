// The setting that names another libtensorflow for the binding, as it was built, to run on.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { DataError, reasonOf } from '../base/errors.js';
import { homeFolder } from '../system/installation.js';

/** The name by which the binding's addon asks for it. */
const LIBRARY =
  { win32: 'tensorflow.dll', darwin: 'libtensorflow.2.dylib' }[process.platform as string] ??
  'libtensorflow.so.2';
export const WHEEL_LIBRARY = 'libtensorflow_cc.so.2';

const settingFile = (): string => path.join(homeFolder(), 'libtensorflow.txt');

export interface LibraryChoice {
  prefix: string;
  /** A sentence that says where the choice was made, and how to undo it. */
  undo: string;
}

/** The folder under `prefix` that holds the library. */
export function libraryFolder(prefix: string): string {
  const found = ['lib', '.', 'Library/bin']
    .map((folder) => path.resolve(prefix, folder))
    .find((folder) => existsSync(path.join(folder, LIBRARY)));
  if (found) return found;
  throw new DataError(
    existsSync(path.join(prefix, WHEEL_LIBRARY))
      ? `${prefix} is Python's TensorFlow, which the binding must be compiled for. Name a libtensorflow, ` +
          "or run `hemline link-tensorflow` on this folder with Hemline's npm package."
      : `${prefix} has no lib/${LIBRARY}. Name the folder that holds libtensorflow's lib, such as ` +
          'the one made by: micromamba create -p PREFIX -c conda-forge libtensorflow',
  );
}

/** Undefined where the binding is to use the library that it was built with. */
export function chosenLibrary(): LibraryChoice | undefined {
  const { HEMLINE_LIBTENSORFLOW: prefix, HEMLINE_TENSORFLOW_DIR: ownBuild } = process.env;
  if (prefix)
    return { prefix, undo: 'HEMLINE_LIBTENSORFLOW chose it: unset that, or name another.' };
  if (ownBuild || !existsSync(settingFile())) return undefined;
  return {
    prefix: readFileSync(settingFile(), 'utf8').trim(),
    undo: 'Choose another with `hemline use-tensorflow PREFIX`, or none with `hemline use-tensorflow --reset`.',
  };
}

/** Keeps the choice for later processes, or with no prefix forgets it. */
export function saveLibrary(prefix: string | undefined): void {
  if (prefix !== undefined) libraryFolder(prefix);
  try {
    if (prefix === undefined) rmSync(settingFile(), { force: true });
    else {
      mkdirSync(homeFolder(), { recursive: true });
      writeFileSync(settingFile(), `${path.resolve(prefix)}\n`);
    }
  } catch (error) {
    throw new DataError(
      `The choice of library was not saved (${reasonOf(error)}). Set HEMLINE_HOME to a folder that you can write.`,
    );
  }
}

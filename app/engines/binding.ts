// Finds and loads @tensorflow/tfjs-node-gpu.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as Tfjs from '@tensorflow/tfjs';
import { DataError, HemlineError } from '../base/errors.js';
import { USE_NATIVE } from '../config/advice.js';
import { installedPath, isInstalledApp } from '../system/installation.js';
import type { Job } from '../system/job.js';
import { withTensorflowDefaults } from './environment.js';
import { causeOf } from './faults.js';
import { slowStartWarning } from './gpu.js';
import { requireBinding, restoringEnvironment } from './host.js';
import { chosenLibrary, libraryFolder, saveLibrary, type LibraryChoice } from './library.js';
import { BINDING_ADDON, redirectAddon } from './redirect.js';

export const BINDING_PACKAGE = '@tensorflow/tfjs-node-gpu';
const LINK_REMEDY =
  'Run `hemline link-tensorflow PREFIX`, where PREFIX holds the include and lib folders of a ' +
  "libtensorflow, such as conda-forge's libtensorflow=2.15.0. That needs a C++ compiler.";
const USE_REMEDY =
  "Run `hemline use-tensorflow PREFIX` on another libtensorflow, such as conda-forge's.";

interface Attribute {
  name: string;
  type: number;
  value: number;
}

/** The part of tfjs-node's backend that runs TensorFlow's own ops, without tfjs's checks. */
export interface Backend {
  isUsingGpuDevice: boolean;
  binding: { TF_Version: string; TF_ATTR_INT: number; TF_ATTR_TYPE: number };
  getDTypeInteger(dtype: string): number;
  executeSingleOutput(op: string, attributes: Attribute[], inputs: Tfjs.Tensor[]): Tfjs.Tensor;
}

export function typeAttribute(backend: Backend, name: string, dtype: string): Attribute {
  return { name, type: backend.binding.TF_ATTR_TYPE, value: backend.getDTypeInteger(dtype) };
}

export interface Binding {
  tf: typeof Tfjs;
  backend: Backend;
  /** `cpu` or `gpu:N`. */
  device: string;
}

/** Where `link-tensorflow` builds the binding. Unlike node_modules, `npm ci` leaves it alone. */
export function linkFolder(): string {
  return path.resolve(process.env.HEMLINE_TENSORFLOW_DIR || installedPath('native/tensorflow'));
}

/** The folder of the binding's package, linked or as npm installed it, and whether it is built. */
export function findBinding(): { folder: string; built: boolean } | undefined {
  const installed = process.env.HEMLINE_TENSORFLOW_DIR
    ? []
    : (createRequire(import.meta.url).resolve.paths(BINDING_PACKAGE) ?? []);
  const found = [path.join(linkFolder(), 'node_modules'), ...installed]
    .map((modules) => path.join(modules, BINDING_PACKAGE))
    .filter((folder) => existsSync(path.join(folder, 'package.json')))
    .map((folder) => ({
      folder,
      built: existsSync(path.join(folder, BINDING_ADDON)),
    }));
  return found.find(({ built }) => built) ?? found[0];
}

let loaded: Binding | undefined;

function start(device: string, library: LibraryChoice | undefined, job?: Job): Binding {
  const found = findBinding();
  if (!found?.built) {
    const state = found
      ? 'is installed without its addon, as happens when npm blocks its install script'
      : 'is not installed, as happens when its download of libtensorflow fails';
    const remedy = isInstalledApp
      ? "Use another build of the app, or Hemline's npm package."
      : LINK_REMEDY;
    throw new DataError(`${BINDING_PACKAGE} ${state}. ${remedy}`, { fixes: [USE_NATIVE] });
  }
  const warning = device === 'cpu' ? undefined : slowStartWarning();
  if (warning) job?.announce(warning);
  // CUDA reads this once, by the end of the first op.
  const gpu = Number(device.split(':')[1] ?? 0);
  const visible = process.env.CUDA_VISIBLE_DEVICES?.split(',');
  process.env.CUDA_VISIBLE_DEVICES =
    device === 'cpu' ? '-1' : visible ? (visible[gpu] ?? '-1') : String(gpu);

  try {
    redirectAddon(found.folder, library && libraryFolder(library.prefix));
    const tf = requireBinding(found.folder, path.join(found.folder, BINDING_ADDON)) as typeof Tfjs;
    const backend = tf.backend() as unknown as Backend;
    // It can load and still fail on every op.
    const [sum] = tf.tidy(() => Array.from(tf.add(tf.tensor1d([2]), tf.tensor1d([3])).dataSync()));
    if (tf.getBackend() !== 'tensorflow' || sum !== 5)
      throw new Error('a test op gave the wrong result');
    return { tf, backend, device: backend.isUsingGpuDevice ? `gpu:${gpu}` : 'cpu' };
  } catch (error) {
    const cause =
      error instanceof HemlineError
        ? error.message
        : `${BINDING_PACKAGE} does not run${library ? ` on ${library.prefix}` : ''} (${causeOf(error)}).`;
    const remedy = library?.undo ?? (isInstalledApp ? USE_REMEDY : LINK_REMEDY);
    const runtime = /libstdc\+\+.*version/.test(cause)
      ? "It needs a newer C++ runtime: start this program with LD_PRELOAD naming the library's own libstdc++.so.6. "
      : '';
    throw new DataError(`${cause} ${runtime}${remedy}`, { fixes: [USE_NATIVE] });
  }
}

function load(device: string, library: LibraryChoice | undefined, job?: Job): Binding {
  return restoringEnvironment(() => withTensorflowDefaults(() => start(device, library, job)));
}

/** Loads the binding and runs an op on it. A process keeps the device and library of its first call. */
export function loadBinding(device: string, job?: Job): Binding {
  loaded ??= load(device, chosenLibrary(), job);
  if (device !== 'auto' && loaded.device !== device) {
    throw new DataError(
      `TensorFlow runs on ${loaded.device} here, not on ${device}. \`hemline doctor\` says why; or leave out --device.`,
      { fixes: [USE_NATIVE] },
    );
  }
  return loaded;
}

/** Saves `prefix` as the library of later processes, once an op has run on it in this one. */
export function useLibrary(prefix: string, job: Job): void {
  libraryFolder(prefix);
  const undo = 'The setting is as it was. Name another libtensorflow.';
  loaded = load('auto', { prefix, undo }, job);
  saveLibrary(prefix);
}

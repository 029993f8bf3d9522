import { availableParallelism } from 'node:os';
import { messageOf, reasonOf } from '../base/errors.js';
import { loadBinding } from '../engines/binding.js';
import { hasNvidiaDriver } from '../engines/gpu.js';
import { packageInfo } from '../system/installation.js';
import { Job, type JobOptions } from '../system/job.js';
import { native } from '../system/native.js';

/** One small job of `doctor --full`. */
export interface DeviceCheck {
  name: string;
  /** `cpu` or `gpu:N` on the binding, or else `wasm`. */
  device: string;
  ms: number;
  /** The largest absolute difference from the CPU's result. Null if there was no result to compare. */
  difference: number | null;
  tolerance: number;
  /** Null if it passed. */
  problem: string | null;
}

export interface DoctorOptions extends JobOptions {
  /** Also run a gather and each tensor step on the device in use, and check their results. */
  full?: boolean;
}

/** `problem` says what is missing and how to get it, and is null where nothing is. */
export interface Health {
  hemline: string;
  node: string;
  platform: string;
  threads: number;
  native: { crc32c: string | null; simdjson: string | null; problem: string | null };
  parquet: { duckdb: string | null; problem: string | null };
  tensorflow: {
    /** `tensorflow` only if an op ran on the real binding. */
    backend: 'tensorflow' | null;
    gpu: boolean;
    /** Of libtensorflow. */
    version: string | null;
    nvidiaDriver: boolean;
    problem: string | null;
  };
  /** What `--engine auto` takes here. */
  engine: 'native' | 'tensorflow';
  /** Only with `full`. */
  checks?: DeviceCheck[];
}

function checkNative(): Health['native'] {
  try {
    return { crc32c: native().crc32cKind, simdjson: native().simdjsonKind, problem: null };
  } catch (error) {
    return { crc32c: null, simdjson: null, problem: messageOf(error) };
  }
}

async function checkParquet(): Promise<Health['parquet']> {
  try {
    const { default: duckdb } = await import('@duckdb/node-bindings');
    return { duckdb: duckdb.library_version(), problem: null };
  } catch (error) {
    return {
      duckdb: null,
      problem: `DuckDB did not load (${reasonOf(error)}). Run npm install on this machine.`,
    };
  }
}

function checkTensorflow(job: Job): Health['tensorflow'] {
  const nvidiaDriver = hasNvidiaDriver();
  try {
    const { backend } = loadBinding('auto', job);
    const gpu = backend.isUsingGpuDevice;
    const lack = nvidiaDriver
      ? 'There is an NVIDIA driver, but this libtensorflow found no GPU: it is a CPU build, or its CUDA ' +
        'and cuDNN are missing. TF_CPP_MIN_LOG_LEVEL=0 shows which; `hemline use-tensorflow` takes another build.'
      : "There is no NVIDIA driver, so ops run on the CPU. For a GPU, install NVIDIA's driver.";
    return {
      backend: 'tensorflow',
      gpu,
      version: backend.binding.TF_Version,
      nvidiaDriver,
      problem: gpu ? null : lack,
    };
  } catch (error) {
    return { backend: null, gpu: false, version: null, nvidiaDriver, problem: messageOf(error) };
  }
}

/** What works on this machine. It loads each part, and runs an op on TensorFlow. */
export async function doctor({ full, ...options }: DoctorOptions = {}): Promise<Health> {
  const tensorflow = checkTensorflow(new Job(options));
  const health: Health = {
    hemline: packageInfo.version,
    node: process.versions.node,
    platform: `${process.platform}-${process.arch}`,
    threads: availableParallelism(),
    native: checkNative(),
    parquet: await checkParquet(),
    tensorflow,
    engine: tensorflow.gpu && tensorflow.nvidiaDriver ? 'tensorflow' : 'native',
  };
  if (!full) return health;
  const { checkDevice } = await import('./device-checks.js');
  const device = tensorflow.backend ? loadBinding('auto').device : undefined;
  return { ...health, checks: await checkDevice(device, options.signal) };
}

import { DataError, HemlineError } from '../base/errors.js';
import { USE_NATIVE } from '../config/advice.js';
import type { Config } from '../config/schema.js';
import type { Job } from '../system/job.js';
import { findBinding, loadBinding } from './binding.js';
import { nativeEngine, type Engine } from './engine.js';
import { causeOf } from './faults.js';
import { hasNvidiaDriver } from './gpu.js';
import { tensorflowEngine } from './tensorflow.js';

/** `engine` until an op fails, as on a GPU whose memory is taken. With `mayLeave`, then `native`. */
export function guarded(engine: Engine, mayLeave: boolean, job: Job): Engine {
  const current: Engine = {
    ...engine,
    lay(cells, block) {
      try {
        return engine.lay(cells, block);
      } catch (error) {
        const cause = `TensorFlow failed on ${engine.device} (${causeOf(error)})`;
        if (!mayLeave)
          throw new DataError(`${cause}. Use --engine native, which writes the same bytes.`, {
            fixes: [USE_NATIVE],
          });
        job.notice(
          `${cause}, so the job went on with the native engine, which writes the same bytes.`,
        );
        return Object.assign(current, nativeEngine).lay(cells, block);
      }
    },
  };
  return current;
}

/** `hasTensors` says whether a step runs on TensorFlow, which is then loaded anyway. */
export function chooseEngine({ engine, device }: Config, hasTensors: boolean, job: Job): Engine {
  if (engine === 'native' || (engine === 'auto' && device === 'cpu' && !hasTensors))
    return nativeEngine;
  if (engine === 'tensorflow' || device.startsWith('gpu')) {
    const binding = loadBinding(device, job);
    return guarded(tensorflowEngine(binding), device === 'auto' && binding.device !== 'cpu', job);
  }
  const settle = (reason: string): Engine => {
    job.notice(
      `Using the native engine, as ${reason}. It writes the same bytes; see \`hemline doctor\`.`,
    );
    return nativeEngine;
  };
  if (!findBinding()?.built) return settle('the TensorFlow binding is not installed');
  // Loading tfjs takes longer than many whole jobs, and on a CPU it is no faster.
  if (!hasNvidiaDriver() && !hasTensors) return nativeEngine;
  try {
    const binding = loadBinding(device, job);
    return binding.device === 'cpu' && !hasTensors
      ? settle('TensorFlow can use no GPU here')
      : guarded(tensorflowEngine(binding), true, job);
  } catch (error) {
    if (!(error instanceof HemlineError)) throw error;
    return settle('the TensorFlow binding did not start');
  }
}

/**
 * For work that the addon can do too. The binding does it where it is asked for, or where it has a
 * GPU. On a CPU the addon is faster.
 */
export function prefersBinding({ engine, device }: Config, job: Job): boolean {
  if (engine === 'tensorflow' || device.startsWith('gpu')) return true;
  if (engine === 'native' || device === 'cpu' || !hasNvidiaDriver() || !findBinding()?.built)
    return false;
  try {
    return loadBinding(device, job).device !== 'cpu';
  } catch (error) {
    if (error instanceof HemlineError) return false;
    throw error;
  }
}

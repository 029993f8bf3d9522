// Where the tensor steps run: on the binding, or else on tfjs's wasm backend.
import { createRequire } from 'node:module';
import type * as Tfjs from '@tensorflow/tfjs';
import { HemlineError } from '../base/errors.js';
import type { Config } from '../config/schema.js';
import type { Job } from '../system/job.js';
import { loadBinding, type Backend } from './binding.js';
import { withTensorflowDefaults } from './environment.js';
import { causeOf, deviceError, faultOf } from './faults.js';
import { withoutEmscriptenHandlers } from './host.js';

/** The input of one op. What the op makes of it is a small multiple of that. */
const PIECE_BYTES = { cpu: 2 ** 22, gpu: 2 ** 26 };

export class Tensors {
  readonly tf: typeof Tfjs;
  /** Only the binding has TensorFlow's own ops. */
  readonly backend?: Backend;
  readonly device: string;
  readonly #job: Job;
  #pieceBytes: number;

  constructor({ tf, backend, device }: Pick<Tensors, 'tf' | 'backend' | 'device'>, job: Job) {
    this.tf = tf;
    this.backend = backend;
    this.device = device;
    this.#job = job;
    this.#pieceBytes = PIECE_BYTES[device === 'cpu' ? 'cpu' : 'gpu'];
  }

  /**
   * Runs `work` over `count` items, a bounded number of bytes at a time, and frees each piece's
   * tensors. When memory runs out, this piece and all later ones are halved. Any other
   * fault of the device ends the job with a DataError, so an error of another class is the input's.
   */
  inPieces(count: number, itemBytes: number, work: (start: number, end: number) => void): void {
    for (let start = 0; start < count;) {
      const end = Math.min(count, start + Math.max(1, Math.floor(this.#pieceBytes / itemBytes)));
      try {
        withTensorflowDefaults(() => this.tf.tidy(() => work(start, end)));
        start = end;
      } catch (error) {
        const { device } = this;
        const fault = faultOf(error, device);
        if (fault === 'input') throw error;
        if (fault === 'device')
          throw deviceError(`TensorFlow failed on ${device} (${causeOf(error)}).`, device);
        if (end - start === 1)
          throw deviceError(
            `One item does not fit the memory of ${device} (${causeOf(error)}). Free some, if other programs hold it.`,
            device,
          );
        this.#pieceBytes = ((end - start) * itemBytes) / 2;
        this.#job.notice(
          `Memory ran short on ${this.device}, so the job went on with smaller batches.`,
        );
      }
    }
  }
}

export async function loadTensors({ engine, device }: Config, job: Job): Promise<Tensors> {
  try {
    return new Tensors(loadBinding(device, job), job);
  } catch (error) {
    if (!(error instanceof HemlineError) || engine === 'tensorflow' || device.startsWith('gpu'))
      throw error;
  }
  job.notice(
    "The TensorFlow binding does not run here, so the transforms use tfjs's slower wasm backend. See `hemline doctor`.",
  );
  const require = createRequire(import.meta.url);
  const tf = require('@tensorflow/tfjs') as typeof Tfjs;
  // Without this, tfjs prints its advice on Node to standard error.
  tf.enableProdMode();
  // oxlint-disable-next-line import/no-unassigned-import -- Loading it registers the backend.
  require('@tensorflow/tfjs-backend-wasm');
  await withoutEmscriptenHandlers(() => tf.setBackend('wasm'));
  return new Tensors({ tf, device: 'cpu' }, job);
}

// Tells a fault of the device from a fault in an op's input, by the binding's message.
import { DataError, messageOf } from '../base/errors.js';
import { USE_CPU } from '../config/advice.js';

/** Values of TensorFlow's TF_Code. */
const [INVALID_ARGUMENT, RESOURCE_EXHAUSTED, OUT_OF_RANGE] = [3, 8, 11];

/** An op's error has a status code. A SavedModel's has none, so there only its words can tell. */
const BINDING_ERROR =
  /^(?:Invalid TF_Status: (\d+)\nMessage|Session fail to run with error|Failed to load SavedModel): ([^]*)/;
/** A failed copy to a full GPU has the code INTERNAL, and says "Dst tensor is not initialized". */
const MEMORY_WORDS =
  /\bOOM\b|resource_?exhausted|out[ _]of[ _]memory|failed to allocate|allocation failed|ALLOC_FAILED|Dst tensor is not initialized/i;
const DEVICE_WORDS =
  /\b(cuda|cudnn|cublas|cufft|blas|ptxas|libdevice)(\b|_(error|status))|\bDNN\b|launch failed|GPU sync failed|JIT compilation failed|convolution algorithm|No algorithm worked/i;
const INPUT_WORDS = /\b(INVALID_ARGUMENT|OUT_OF_RANGE):/;

/** TensorFlow's own words on one line, without the binding's preface and the names of graph nodes. */
export function causeOf(error: unknown): string {
  const message = messageOf(error);
  return (BINDING_ERROR.exec(message)?.[2] ?? message.split('\n')[0]!)
    .replace(/\[\[.*|\{\{.*?\}\}/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** What went wrong while ops ran on `device`. `input` is also any error that is not TensorFlow's. */
export function faultOf(error: unknown, device: string): 'memory' | 'device' | 'input' {
  const parts = BINDING_ERROR.exec(messageOf(error));
  const [code, cause] = [Number(parts?.[1]), causeOf(error)];
  if (code === RESOURCE_EXHAUSTED || MEMORY_WORDS.test(cause)) return 'memory';
  if (!parts) return 'input';
  if (DEVICE_WORDS.test(cause)) return 'device';
  if (code) return code === INVALID_ARGUMENT || code === OUT_OF_RANGE ? 'input' : 'device';
  // A GPU fails in more ways than any list holds, and a row that is blamed may be dropped.
  return device === 'cpu' || INPUT_WORDS.test(cause) ? 'input' : 'device';
}

/** An error that ends the job, whatever `bad-rows` says. `problem` is its first sentence. */
export function deviceError(problem: string, device: string): DataError {
  return device === 'cpu'
    ? new DataError(`${problem} \`hemline doctor --full\` tests TensorFlow on this machine.`)
    : new DataError(`${problem} Run the job with --device cpu.`, { fixes: [USE_CPU] });
}

// Reads the pickle of an object array as data. It knows lists, tuples, dicts, numbers, strings and
// NumPy's own records of arrays. Any other name is refused, and nothing is ever called.
import type { Tensor } from '../../columns/builder.js';
import { ArrayFault, checkShape, fromFortran, numpyType, numpyValues } from './dtype.js';

/** An int is a bigint and a float a number, so that the two stay apart. A tuple is a list. */
export type Pickled =
  | null
  | boolean
  | bigint
  | number
  | string
  | Buffer
  | Pickled[]
  | Map<string, Pickled>
  | NumpyArray
  | Made;

/** A global that the pickle names, such as `_reconstruct`, or a dtype's `descr`. */
interface Made {
  made: string;
}

/** An unpickled array. An object array has `items`, and any other has `tensor`. */
export class NumpyArray {
  shape: number[] = [];
  tensor?: Tensor;
  items: Pickled[] = [];

  hold(shape: Pickled, { made: descr }: Made, fortran: Pickled, data: Pickled): this {
    this.shape = (shape as bigint[]).map(Number);
    checkShape(this.shape);
    const cells = this.shape.reduce((product, length) => product * length, 1);
    if (Array.isArray(data)) {
      if (data.length !== cells) throw new Error('an array has too few items');
      this.items = data;
    } else {
      const values = numpyValues(
        numpyType(descr),
        typeof data === 'string' ? Buffer.from(data, 'latin1') : (data as Buffer),
        cells,
      );
      this.tensor = {
        shape: this.shape,
        values: fortran ? fromFortran(values, this.shape) : values,
      };
    }
    return this;
  }
}

const NAMES =
  /^(numpy\._?core\.(multiarray\.(_reconstruct|scalar)|numeric\._frombuffer)|numpy\.(ndarray|dtype)|_codecs\.encode)$/;

function named(module: string, name: string): Made {
  if (NAMES.test(`${module}.${name}`)) return { made: name };
  throw new ArrayFault(
    `it holds a pickled ${module}.${name}, which is not read. Save only lists, numbers, strings and arrays`,
  );
}

/** Emulates the REDUCE opcode: builds the value that calling `made` with `args` would return. */
function record({ made }: Made, args: Pickled[]): Pickled {
  const [first, second, third, fourth] = args as [Pickled, Pickled, Pickled, Pickled];
  if (made === '_reconstruct') return new NumpyArray();
  if (made === 'dtype') return { made: first as string };
  if (made === 'scalar') return new NumpyArray().hold([], first as Made, false, second);
  if (made === '_frombuffer')
    return new NumpyArray().hold(third, second as Made, fourth === 'F', first);
  if (made === 'encode') return Buffer.from(first as string, 'latin1');
  throw new Error(`${made} is called`);
}

function present(value: Pickled | undefined): Pickled {
  if (value === undefined) throw new Error('it refers to a value that it does not hold');
  return value;
}

/** A key becomes a column's name. */
function keyText(key: Pickled): string {
  if (typeof key !== 'object' || key instanceof Buffer) return key.toString();
  throw new ArrayFault('a dict in it has a key that is no string or number. Give it one');
}

function setState(target: Pickled, state: Pickled[]): void {
  if (target instanceof NumpyArray) target.hold(state[1]!, state[2] as Made, state[3]!, state[4]!);
  else (target as Made).made = `${state[1] as string}${(target as Made).made}`;
}

export function unpickle(bytes: Buffer): Pickled {
  const stack: Pickled[] = [];
  const marks: number[] = [];
  const memo: Pickled[] = [];
  let at = 0;
  const take = (count: number): Buffer => {
    if (at + count > bytes.length) throw new Error('it is cut short');
    return bytes.subarray(at, (at += count));
  };
  const unsigned = (size: number): number =>
    size === 8 ? Number(take(8).readBigUInt64LE()) : take(size).readUIntLE(0, size);
  const line = (): string =>
    take(bytes.indexOf(10, at) + 1 - at)
      .toString()
      .trim();
  const long = (size: number): bigint =>
    BigInt.asIntN(size * 8, BigInt(`0x0${Buffer.from(take(size).toReversed()).toString('hex')}`));
  const sinceMark = (): Pickled[] => stack.splice(marks.pop()!);
  const append = (items: Pickled[]): void =>
    items.forEach((item) => (stack.at(-1) as Pickled[]).push(item));
  const setItems = (items: Pickled[]): void => {
    for (let item = 0; item < items.length; item += 2)
      (stack.at(-1) as Map<string, Pickled>).set(keyText(items[item]!), items[item + 1] ?? null);
  };

  /** The opcodes that push a value. Their names are in Python's pickletools. */
  const pushes: Record<string, () => Pickled> = {
    N: () => null,
    '\x88': () => true,
    '\x89': () => false,
    J: () => BigInt(take(4).readInt32LE()),
    K: () => BigInt(unsigned(1)),
    M: () => BigInt(unsigned(2)),
    '\x8a': () => long(unsigned(1)),
    G: () => take(8).readDoubleBE(),
    '\x8c': () => take(unsigned(1)).toString(),
    X: () => take(unsigned(4)).toString(),
    // Python 2's strings, which may be an array's bytes.
    U: () => take(unsigned(1)).toString('latin1'),
    T: () => take(unsigned(4)).toString('latin1'),
    C: () => take(unsigned(1)),
    B: () => take(unsigned(4)),
    '\x8e': () => take(unsigned(8)),
    '\x96': () => take(unsigned(8)),
    ']': () => [],
    ')': () => [],
    '}': () => new Map(),
    t: sinceMark,
    '\x85': () => stack.splice(-1),
    '\x86': () => stack.splice(-2),
    '\x87': () => stack.splice(-3),
    h: () => memo[unsigned(1)]!,
    j: () => memo[unsigned(4)]!,
    c: () => named(line(), line()),
    '\x93': () => named(...(stack.splice(-2) as [string, string])),
    R: () => record(...(stack.splice(-2) as [Made, Pickled[]])),
  };
  const actions: Record<string, () => unknown> = {
    '\x80': () => take(1),
    '\x95': () => take(8),
    '(': () => marks.push(stack.length),
    a: () => append(stack.splice(-1)),
    e: () => append(sinceMark()),
    s: () => setItems(stack.splice(-2)),
    u: () => setItems(sinceMark()),
    q: () => (memo[unsigned(1)] = stack.at(-1)!),
    r: () => (memo[unsigned(4)] = stack.at(-1)!),
    '\x94': () => memo.push(stack.at(-1)!),
    b: () => setState(stack.at(-2)!, stack.pop() as Pickled[]),
  };

  try {
    for (let code; (code = String.fromCharCode(unsigned(1))) !== '.';) {
      if (pushes[code]) stack.push(present(pushes[code]!()));
      else if (actions[code]) actions[code]!();
      else
        throw new ArrayFault(
          `it holds a pickled ${code === '\x8f' ? 'set' : `object (opcode ${code.charCodeAt(0)})`}, which is not read. Save only lists, numbers, strings and arrays`,
        );
    }
    return present(stack.pop());
  } catch (error) {
    if (error instanceof ArrayFault) throw error;
    throw new ArrayFault(
      `its pickle is damaged (${(error as Error).message}). Copy or save it again`,
    );
  }
}

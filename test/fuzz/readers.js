// readers.js TARGET SEEDS FINDING SEED RUNS SECONDS: mutates sound files, and reads them as a job does.
// Each must give rows or a message for the user. The one being read is at FINDING, in case it crashes.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';

const [target = '', folder = '', finding = '', ...numbers] = process.argv.slice(2);
const [seed, numRuns, seconds = 0] = numbers.map(Number);
/** @type {typeof import('../../app/index.js')} */
const { HemlineError, head } = await import(
  new URL('../../dist/app/index.js', import.meta.url).href
);

/** Far longer than any of these files takes, so that only work without a bound passes it. */
const HANG_MS = 30_000;
const TOKENS = [
  '0',
  '0, ',
  '99999999',
  '4294967296',
  '-1',
  '(',
  ')',
  '[',
  ']',
  "'",
  'O',
  'U0',
  'S0',
  'True',
  '\x00',
  '\xff\xff\xff\x7f',
  'h\x00',
  'h\x01',
  '\x94',
  'R',
  'b',
  'a',
  'e',
  't',
  '.',
];

const seeds = readdirSync(folder)
  .toSorted()
  .map((name) => readFileSync(path.join(folder, name), 'latin1'));
const piece = fc.oneof(
  fc.constantFrom('', ...TOKENS),
  fc.uint8Array({ maxLength: 3 }).map((bytes) => Buffer.from(bytes).toString('latin1')),
  fc
    .tuple(fc.constantFrom(...seeds), fc.nat(), fc.nat(24))
    .map(([text, at, length]) => text.slice(at % text.length).slice(0, length)),
);
const edit = fc.record({
  at: fc.noBias(fc.nat()),
  removed: fc.option(fc.nat(4), { freq: 2 }),
  piece,
});

/** @type {(dictionary: string) => string} */
function npyHeader(dictionary) {
  const length = Buffer.alloc(2);
  length.writeUInt16LE(dictionary.length);
  return `\x93NUMPY\x01\x00${length.toString('latin1')}${dictionary}`;
}

/** @type {(text: string, edits: {at: number, removed: number | null, piece: string}[]) => string} */
const edited = (text, edits) =>
  edits.reduce((now, own) => {
    const at = own.at % (now.length + 1);
    return now.slice(0, at) + own.piece + now.slice(at + (own.removed ?? own.piece.length));
  }, text);

const mutated = fc
  .tuple(fc.constantFrom(...seeds), fc.array(edit, { minLength: 1, maxLength: 4 }))
  .map(([text, edits]) => edited(text, edits));
const headed = fc
  .tuple(
    fc.constantFrom('<i8', '>f2', '|b1', '|b4', '<U1', '<U0', '|S0', '|S3', '<U99999999', '|O'),
    fc.boolean(),
    fc.array(fc.constantFrom(0, 0, 1, 2, 3, 40_000, 2 ** 31, 2 ** 53), { maxLength: 20 }),
    fc.nat(48),
  )
  .map(
    ([descr, fortran, shape, size]) =>
      npyHeader(
        `{'descr': '${descr}', 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': (${shape.join(', ')}), }`,
      ) + '\x01\0\0\0'.repeat(size).slice(0, size),
  );
const files = {
  npy: fc.oneof(mutated, headed),
  pickle: fc
    .tuple(fc.constantFrom('', '2,'), mutated)
    .map(
      ([shape, text]) =>
        npyHeader(`{'descr': '|O', 'fortran_order': False, 'shape': (${shape}), }`) + text,
    ),
  literal: mutated,
}[target];

const counts = { read: 0, refused: 0 };
await fc.assert(
  fc.asyncProperty(files ?? fc.constant(''), fc.boolean(), async (text, asExample) => {
    writeFileSync(finding, text, 'latin1');
    const format = target === 'literal' ? 'python' : asExample ? 'numpy-example' : 'numpy-rows';
    const start = performance.now();
    try {
      await head({ sources: finding, format, rows: 3 });
      counts.read++;
    } catch (error) {
      if (!(error instanceof HemlineError)) throw error;
      counts.refused++;
    }
    return performance.now() - start < HANG_MS;
  }),
  {
    seed,
    numRuns,
    endOnFailure: true,
    ...(seconds > 0 && { interruptAfterTimeLimit: seconds * 1000 }),
  },
);
rmSync(finding);
console.error(`Done ${counts.read + counts.refused} runs, of which ${counts.read} gave rows`);
if (counts.read === 0 || counts.refused === 0)
  throw new Error('The mutations do not reach both outcomes');
process.exit();

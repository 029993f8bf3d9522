// A vocabulary file has one value a line, and the line's number, from 0, is its id. A model was
// trained on those ids, so no line is ever dropped or moved.
import { readFile } from 'node:fs/promises';
import { DataError } from '../../base/errors.js';
import { counted, quoted } from '../../base/wording.js';
import type { SettingsOf } from '../../config/transforms.js';
import type { Job } from '../../system/job.js';
import { idsOfValues } from './training-values.js';

export type Mapping = Required<Pick<SettingsOf<'vocab'>, 'values' | 'first' | 'unknown'>>;

const TOKEN_AND_NUMBER = /^([^ \t]+)[ \t]+(-?\d+(?:\.\d+)?(?:e-?\d+)?)[ \t]*$/;

/** The tokens of lines such as "the 5120", with the first id if the numbers are ids that count up. */
function splitNumbers(lines: readonly string[]): { tokens: string[]; first?: number } | undefined {
  if (!TOKEN_AND_NUMBER.test(lines[0]!)) return undefined;
  const pairs = lines.map((line) => TOKEN_AND_NUMBER.exec(line));
  if (!pairs.every((pair) => pair !== null)) return undefined;
  const first = Number(pairs[0]![2]);
  const areIds =
    first >= 0 && pairs.length > 1 && pairs.every((pair, at) => pair[2] === String(first + at));
  return { tokens: pairs.map((pair) => pair[1]!), first: areIds ? first : undefined };
}

/** `holdsAny` tells whether the data holds one of some values. */
export async function readMapping(
  file: string,
  holdsAny: (values: ReadonlySet<string>) => Promise<boolean>,
  job: Job,
): Promise<Mapping> {
  const lines = new TextDecoder()
    .decode(await readFile(file))
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  const numbered = splitNumbers(lines.slice(0, lines.findLastIndex(Boolean) + 1 || 1));
  // The values themselves may end in numbers, as "Class 1" does.
  const isNumbered = numbered && !(await holdsAny(new Set(lines)));
  const [values, first] = isNumbered ? [numbered.tokens, numbered.first ?? 0] : [lines, 0];
  if (isNumbered)
    job.notice(
      `Each line of ${file} is a token and a number. The ids are ${numbered.first === undefined ? "the lines' numbers, counted from 0" : 'those numbers'}.`,
    );
  const ids = idsOfValues(values);
  const twice = values.findIndex((value, at) => ids.get(value) !== at);
  if (twice >= 0)
    job.notice(
      `${file} has ${counted(values.length - ids.size, 'line')} that a later one repeats, such as line ${twice + 1}, ${quoted(values[twice]!)}. Such a value gets the id of its last line, and every other line keeps its own.`,
    );
  const unknown = values.findIndex((value) => /^(\[UNK\]|<unk>)$/i.test(value));
  return { values, first, unknown: unknown < 0 ? 'error' : first + unknown };
}

/** The values of a large vocabulary, which an output's pipeline keeps in a file beside it. */
export async function readStoredValues(file: string): Promise<string[]> {
  const text = await readFile(file, 'utf8');
  try {
    const values: unknown = JSON.parse(text);
    if (Array.isArray(values) && values.every((value) => typeof value === 'string')) return values;
  } catch {
    // The error below says what the file should be.
  }
  throw new DataError(
    `The vocabulary ${file} is not a JSON list of strings. Copy it again from the output folder that the pipeline came from.`,
  );
}

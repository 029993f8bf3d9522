// The flags, and how their text becomes settings. The config schema checks the values.
import { Option } from 'commander';
import { DTYPES } from '../../app/columns/dtype.js';
import { FORMATS, STRATEGIES, type Settings } from '../../app/config/schema.js';
import { UsageError } from '../../app/errors.js';

type Parse = (text: string, before: never) => unknown;

function flag(heading: string, usage: string, help: string, parse?: Parse): () => Option {
  return () => {
    const option = new Option(usage, help).helpGroup(heading);
    return parse ? option.argParser(parse as (text: string, before: unknown) => unknown) : option;
  };
}

/** Text that is no number stays text, for the schema to refuse by name. */
export function toNumber(text: string): number | string {
  return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text;
}

function yesOrNo(text: string): boolean {
  if (!/^(yes|no|true|false)$/.test(text)) throw new UsageError(`Expected yes or no, not ${text}.`);
  return text === 'yes' || text === 'true';
}

/** Names parted by commas, in which `\,` is a comma. */
function names(text: string, before: string[] = []): string[] {
  return [...before, ...text.split(/(?<!\\),/).map((name) => name.replaceAll('\\,', ','))];
}

/** Collects values of the form [COL=]V. `at` finds the = that ends the name. */
function perColumn(at: (text: string) => number) {
  return (
    text: string,
    before: (string | Map<string, string>)[] = [],
  ): (string | Map<string, string>)[] => {
    const equals = at(text);
    const value = text.slice(equals + 1);
    return equals > 0
      ? [...before, new Map([[text.slice(0, equals), value]])]
      : [...before.filter((item) => typeof item !== 'string'), value];
  };
}

function dtypes(text: string, before = new Map<string, string>()): Map<string, string> {
  const equals = text.lastIndexOf('=');
  if (equals < 0)
    throw new UsageError(`--dtype ${text}: name the column, as in --dtype ids=int32.`);
  return before.set(text.slice(0, equals), text.slice(equals + 1));
}

/** Splits COL=V at its first =, since V may hold more. */
function named(usage: string, text: string): [name: string, value: string] {
  const equals = text.indexOf('=');
  if (equals < 1) throw new UsageError(`${text}: name the column, as in ${usage}.`);
  return [text.slice(0, equals), text.slice(equals + 1)];
}

function shapes(text: string, before = new Map<string, string>()): Map<string, string> {
  return before.set(...named("--shape 'frames=?x128'", text));
}

function transforms(text: string, before = new Map<string, string[]>()): Map<string, string[]> {
  const [name, step] = named('--transform audio=log-mel', text);
  return before.set(name, [...(before.get(name) ?? []), step]);
}

function splits(
  text: string,
  before = new Map<string, number | string[]>(),
): Map<string, number | string[]> {
  for (const part of text.split(/,(?=[\w-]+=)/)) {
    const [, name, value] = /^([^=]+)=(.+)$/s.exec(part) ?? [];
    if (name === undefined)
      throw new UsageError(
        `--split ${text}: expected shares, as in train=0.9,test=0.1, or NAME=PATH.`,
      );
    const share = toNumber(value!);
    const paths = before.get(name) ?? [];
    if (typeof paths === 'number' || (typeof share === 'number' && paths.length > 0)) {
      throw new UsageError(`--split: ${name} is given twice. Give it one share, or paths.`);
    }
    before.set(name, typeof share === 'number' ? share : [...paths, share]);
  }
  return before;
}

const READ = 'Reading:';
export const READING = [
  flag(READ, '--columns <A,B>', 'read only these columns', names),
  flag(READ, '--dtype <COL=T>', `read a column as one of ${DTYPES.join(', ')}; repeatable`, dtypes),
  flag(
    READ,
    '--shape <COL=S>',
    'the shape of a flat list, or with --dtype of raw bytes: ?x128, or @OTHER for a column that holds it',
    shapes,
  ),
  flag(
    READ,
    '--transform <COL=KIND[:ARG]>',
    'tokenize:PATH, vocab[:PATH], log-mel, audio[:RATE,mono], normalize or model:PATH; in place, repeatable',
    transforms,
  ),
  flag(
    READ,
    '--bad-rows <what>',
    'error (default), or skip: count and list the rows that cannot be read',
  ),
  flag(READ, '--format <name>', `told from the content by default: ${FORMATS.join(', ')}`),
  flag(READ, '--delimiter <char>', "a table's delimiter; tab for a tab", (text) =>
    /^(tab|\\t)$/.test(text) ? '\t' : text,
  ),
  flag(READ, '--header <yes|no>', "whether a table's first row names the columns", yesOrNo),
  flag(READ, '--quotes <yes|no>', 'whether quotes in a table enclose cells', yesOrNo),
  flag(
    READ,
    '--verbatim <A,B>',
    'keep these cells or bytes as they are: no lists, numbers or tensors',
    names,
  ),
  flag(
    READ,
    '--split <NAME=PART>',
    'shares, as in train=0.9,test=0.1, or files, as in test=PATH; repeatable',
    splits,
  ),
  flag(
    READ,
    '--split-by-name <yes|no>',
    'whether names such as train and test keep files apart; yes by default',
    yesOrNo,
  ),
  flag(
    READ,
    '--group <A,B>',
    'columns that are cut and padded as one, or none; detected by default; repeatable',
    (text, before: string[][] = []) => (text === 'none' ? [] : [...before, names(text)]),
  ),
  flag(READ, '--seed <N>', 'for --split; 0 by default', toNumber),
  flag(READ, '--engine <name>', 'auto (default), native or tensorflow'),
  flag(READ, '--device <name>', 'auto (default), cpu or gpu:N'),
  flag(READ, '--threads <N>', 'how many to use; one for each core by default', toNumber),
];

const LAY = 'Layout:';
export const LAYOUT = [
  flag(LAY, '--strategy <name>', `${STRATEGIES.join(', ')}; pad by default`),
  flag(
    LAY,
    '--length <[COL=]L>',
    'max (default), a number, a percentile such as p99, or 20x20 for two axes; repeatable',
    perColumn((text) => text.lastIndexOf('=')),
  ),
  flag(
    LAY,
    '--overflow <what>',
    'for a row that is too long: error (default), keep-start, keep-end, drop, split',
  ),
  flag(LAY, '--pad-side <side>', 'right (default) or left'),
  flag(
    LAY,
    '--pad-value <[COL=]V>',
    '0 or the empty string by default; repeatable',
    perColumn((text) => text.indexOf('=')),
  ),
  flag(LAY, '--nulls <what>', 'error (default), fill (and add COL_valid), or drop the row'),
  flag(LAY, '--buckets <K>', 'choose the K widths that waste least; 8 by default', toNumber),
  flag(LAY, '--widths <A,B,C>', 'use these widths, each inclusive', (text) =>
    text.split(',').map(toNumber),
  ),
  flag(LAY, '--multiple-of <M>', 'round every width up to a multiple of M', toNumber),
  flag(LAY, '--bucket-by <COL[@AXIS]>', 'by default, the axis that padding would waste most on'),
];

const WRITE = 'Writing:';
export const WRITING = [
  flag(WRITE, '-o, --output <DIR>', 'the folder to write'),
  flag(WRITE, '--overwrite', 'replace a folder that Hemline wrote'),
  flag(WRITE, '--name <name>', "the start of each shard's name; the source's by default"),
  flag(WRITE, '--shard-size <size>', 'a size such as 128MB (default), or a number of records'),
  flag(WRITE, '--compression <kind>', 'none (default), gzip or zlib'),
];

/** What commander collects: the settings, and the flags that only the command line has. */
export type Flags = Settings & { json?: boolean };

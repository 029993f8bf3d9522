// The flags, and how their text becomes settings. The config schema checks the values.
import { Option } from 'commander';
import { UsageError } from '../../app/base/errors.js';
import { helpLine } from '../../app/config/help.js';
import type { Settings } from '../../app/config/schema.js';

type Parse = (text: string, before: never) => unknown;

function flag(heading: string, usage: string, parse?: Parse): () => Option {
  return () => {
    const option = new Option(usage).helpGroup(heading);
    option.description = helpLine(option.attributeName() as keyof Settings);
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

function unpadRules(text: string, before = new Map<string, string>()): Map<string, string> {
  return before.set(...named('--unpad-by ids=value:0', text));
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
  flag(READ, '--columns <A,B>', names),
  flag(READ, '--dtype <COL=T>', dtypes),
  flag(READ, '--shape <COL=S>', shapes),
  flag(READ, '--unpad'),
  flag(READ, '--unpad-by <COL=RULE>', unpadRules),
  flag(READ, '--transform <COL=KIND[:ARG]>', transforms),
  flag(READ, '--bad-rows <what>'),
  flag(READ, '--format <name>'),
  flag(READ, '--delimiter <char>', (text) => (/^(tab|\\t)$/.test(text) ? '\t' : text)),
  flag(READ, '--header <yes|no>', yesOrNo),
  flag(READ, '--quotes <yes|no>', yesOrNo),
  flag(READ, '--decimal <mark>'),
  flag(READ, '--verbatim <A,B>', names),
  flag(READ, '--split <NAME=PART>', splits),
  flag(READ, '--split-by-name <yes|no>', yesOrNo),
  flag(READ, '--stratify <COL>'),
  flag(READ, '--keep-together <COL>'),
  flag(READ, '--group <A,B>', (text, before: string[][] = []) =>
    text === 'none' ? [] : [...before, names(text)],
  ),
  flag(READ, '--seed <N>', toNumber),
  flag(READ, '--engine <name>'),
  flag(READ, '--device <name>'),
  flag(READ, '--threads <N>', toNumber),
];

const LAY = 'Layout:';
const LOSS = 'Losses:';
export const LAYOUT = [
  flag(LAY, '--strategy <name>'),
  flag(
    LAY,
    '--length <[COL=]L>',
    perColumn((text) => text.lastIndexOf('=')),
  ),
  flag(LAY, '--overflow <what>'),
  flag(LAY, '--overlap <N>', toNumber),
  flag(LAY, '--pad-side <side>'),
  flag(
    LAY,
    '--pad-value <[COL=]V>',
    perColumn((text) => text.indexOf('=')),
  ),
  flag(LAY, '--nulls <what>'),
  flag(LAY, '--buckets <K>', toNumber),
  flag(LAY, '--widths <A,B,C>', (text) => text.split(',').map(toNumber)),
  flag(LAY, '--multiple-of <M>', toNumber),
  flag(LAY, '--bucket-by <COL[@AXIS]>'),
  flag(LAY, '--bucket-cost <what>'),
  flag(LAY, '--max-segments <N>', toNumber),
  flag(LAY, '--store <how>'),
  flag(LAY, '--shuffle'),
  flag(LOSS, '--label <COL>'),
  flag(LOSS, '--max-rows-lost <N|P%>'),
  flag(LOSS, '--max-values-lost <N|P%>'),
  flag(LOSS, '--max-padding <N|P%>'),
];

const WRITE = 'Writing:';
export const WRITING = [
  flag(WRITE, '-o, --output <DIR>'),
  flag(WRITE, '--overwrite'),
  flag(WRITE, '--name <name>'),
  flag(WRITE, '--shard-size <size>'),
  flag(WRITE, '--compression <kind>'),
];

/** What commander collects: the settings, and the flags that only the command line has. */
export type Flags = Settings & { json?: boolean };

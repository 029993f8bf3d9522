// How a flag's text becomes a setting, and back. The config's schema checks the values afterwards.
import { UsageError } from '../../base/errors.js';
import type { PerColumn } from '../forms.js';
import { splitNumbers } from '../number-lists.js';

/** `Given` is what `parse` collects, and `Checked` is what the schema makes of it. */
export interface FlagSyntax<Given = unknown, Checked = unknown> {
  /** `before` is the result so far, where the flag is repeated. */
  parse(text: string, before?: Given): Given;
  /**
   * The inverse of `parse`: one argument for each repetition of the flag. An undefined entry means
   * that the flag cannot express the value.
   */
  spell(value: Checked): (string | undefined)[];
}

/** Non-numeric text is returned unchanged, so that the schema's error names the setting. */
export function toNumber(text: string): number | string {
  return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text;
}

export function textOf<Checked>(spell: (value: Checked) => unknown): FlagSyntax<string, Checked> {
  return { parse: (text) => text, spell: (value) => [String(spell(value))] };
}

export const TEXT = textOf(String);

export const NUMBER: FlagSyntax<number | string, number> = {
  parse: toNumber,
  spell: (value) => [String(value)],
};

export const NUMBERS: FlagSyntax<(number | string)[], number[]> = {
  parse: (text) => splitNumbers(text).map(toNumber),
  spell: (values) => [values.join()],
};

export const YES_OR_NO: FlagSyntax<boolean, boolean> = {
  parse(text) {
    if (!/^(yes|no|true|false)$/.test(text))
      throw new UsageError(`Expected yes or no, not ${text}.`);
    return text === 'yes' || text === 'true';
  },
  spell: (value) => [value ? 'yes' : 'no'],
};

export const CHARACTER: FlagSyntax<string, string> = {
  parse: (text) => (/^(tab|\\t)$/.test(text) ? '\t' : text),
  spell: (value) => [value === '\t' ? 'tab' : value],
};

/** Comma-separated names, in which `\,` is a literal comma. */
export const NAMES: FlagSyntax<string[], string[]> = {
  parse: (text, before = []) => [
    ...before,
    ...text.split(/(?<!\\),/).map((name) => name.replaceAll('\\,', ',')),
  ],
  spell: (names) => [
    names.length === 0 || names.some((name) => name.endsWith('\\'))
      ? undefined
      : names.map((name) => name.replaceAll(',', '\\,')).join(),
  ],
};

export const GROUPS: FlagSyntax<string[][], string[][]> = {
  parse: (text, before = []) => (text === 'none' ? [] : [...before, NAMES.parse(text)]),
  spell: (groups) => (groups.length === 0 ? ['none'] : groups.flatMap((own) => NAMES.spell(own))),
};

/** Which `=` ends the name in COL=V: the first if V may contain `=`, and otherwise the last. */
type Equals = 'indexOf' | 'lastIndexOf';

function assignment(name: string, value: string | undefined, equals: Equals): string | undefined {
  const text = `${name}=${value}`;
  return value !== undefined && name !== '' && text[equals]('=') === name.length ? text : undefined;
}

function splitAssignment(text: string, equals: Equals, example: string): [string, string] {
  const at = text[equals]('=');
  if (at < (equals === 'indexOf' ? 1 : 0))
    throw new UsageError(`${text}: name the column, as in ${example}.`);
  return [text.slice(0, at), text.slice(at + 1)];
}

/** COL=V, once for each column. */
export function byColumn<Value>(
  equals: Equals,
  example: string,
  spell: (value: Value) => string = String,
): FlagSyntax<Map<string, string>, Map<string, Value>> {
  return {
    parse: (text, before = new Map()) => before.set(...splitAssignment(text, equals, example)),
    spell: (values) => [...values].map(([name, value]) => assignment(name, spell(value), equals)),
  };
}

/** COL=V, where each repetition adds to that column's list. */
export function listsByColumn<Value>(
  example: string,
  spell: (value: Value) => string | undefined,
): FlagSyntax<Map<string, string[]>, Map<string, Value[]>> {
  return {
    parse(text, before = new Map()) {
      const [name, value] = splitAssignment(text, 'indexOf', example);
      return before.set(name, [...(before.get(name) ?? []), value]);
    },
    spell: (lists) =>
      [...lists].flatMap(([name, values]) =>
        values.map((value) => assignment(name, spell(value), 'indexOf')),
      ),
  };
}

/** V for all columns, or COL=V for one. */
export function forAllOrByColumn<Value>(
  equals: Equals,
  spell: (value: Value) => string = String,
): FlagSyntax<(string | Map<string, string>)[], PerColumn<Value>> {
  return {
    parse(text, before = []) {
      const at = text[equals]('=');
      const value = text.slice(at + 1);
      return at > 0
        ? [...before, new Map([[text.slice(0, at), value]])]
        : [...before.filter((item) => typeof item !== 'string'), value];
    },
    spell: ({ all, named }) => [
      ...(all === undefined ? [] : [spell(all).includes('=') ? `=${spell(all)}` : spell(all)]),
      ...[...named].map(([name, value]) => assignment(name, spell(value), equals)),
    ],
  };
}

type Splits = Map<string, number | string[]>;

export const SPLITS: FlagSyntax<Splits, Splits> = {
  parse(text, before = new Map()) {
    for (const part of text.split(/,(?=[\w-]+=)/)) {
      const [, name, value] = /^([^=]+)=(.+)$/s.exec(part) ?? [];
      if (name === undefined)
        throw new UsageError(
          `--split ${text}: expected shares, as in train=0.9,test=0.1, or NAME=PATH.`,
        );
      const share = toNumber(value!);
      const paths = before.get(name) ?? [];
      if (typeof paths === 'number' || (typeof share === 'number' && paths.length > 0))
        throw new UsageError(`--split: ${name} is given twice. Give it one share, or paths.`);
      before.set(name, typeof share === 'number' ? share : [...paths, share]);
    }
    return before;
  },
  spell(splits) {
    const shares = [...splits].flatMap(([name, part]) =>
      typeof part === 'number' ? `${name}=${part}` : [],
    );
    const paths = [...splits].flatMap(([name, part]) =>
      typeof part === 'number'
        ? []
        : part.map((path) => (/,[\w-]+=/.test(path) ? undefined : `${name}=${path}`)),
    );
    return [...(shares.length > 0 ? [shares.join()] : []), ...paths];
  },
};

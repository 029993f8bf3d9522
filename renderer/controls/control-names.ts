// The library's messages name command-line flags. This rewrites them to name the window's controls.
import {
  choicesOf,
  flagOf,
  keysWhere,
  SETTINGS,
  type SettingKey,
} from '../../app/config/settings/table.js';

/** Maps each flag, as messages write it, to its setting. */
const KEYS = new Map(
  keysWhere(({ control }) => control).map((key) => [SETTINGS[key].flag!.short ?? flagOf(key), key]),
);

/** What a setting's control shows for a value of its flag. */
function choiceLabel(key: SettingKey, word: string): string | undefined {
  const { control, flag } = SETTINGS[key];
  const value = flag!.value === 'yes|no' ? { yes: true, no: false }[word] : word;
  if (!Array.isArray(control!.choices)) return value === false ? 'off' : undefined;
  return choicesOf(key).find(([own]) => own === value)?.[1];
}

export type MessagePart =
  { kind: 'text' | 'code'; text: string } | { kind: 'control'; text: string; hint: string };

/** A user's text in double quotes, code in backticks, or a flag with any of VERBS before it. */
const TOKEN = /"(?:[^"\\]|\\.)*"|`([^`]+)`|(?<!\S)([Pp]ass |leave out )?(--[a-z][a-z-]*[a-z]|-o)\b/;
/** A message about a setting's value starts with the setting's key. */
const LEADING_KEY = /^[a-z-]+(?=: )/;
/** What is done with a control, for what is done with a flag. */
const VERBS: Record<string, string> = {
  'Pass ': 'Choose ',
  'pass ': 'choose ',
  'leave out ': 'reset ',
};
/** COL=V as shellWord writes it. */
const ASSIGNMENT = /^ (?:'((?:[^']|'\\'')+)=([^'=]+)'|([\w./@,-]+)=([\w/@-]+))/;
const SHELL_WORD = /^ '((?:[^']|'\\'')+)'/;
/** What stands for a flag's value in the help, such as DIR or NAME=PATH. */
const PLACEHOLDER = /^ (?:DIR|NAME=PATH)\b/;
const NEXT_CHOICE = /^(, | or )([\w-]+)/;

function unquoted(word: string): string {
  return word.replaceAll(String.raw`'\''`, "'");
}

/** The control's name for a flag, with the values that `rest` starts with, and what is left of it. */
function controlParts(key: SettingKey, flag: string, rest: string): [MessagePart[], string] {
  const { label, place } = SETTINGS[key].control!;
  const named = (text: string, value = ''): MessagePart => ({
    kind: 'control',
    text,
    hint: `In ${place}. On the command line: ${flag}${value}`,
  });
  const [spaced = '', word = ''] = /^ ([\w-]+)/.exec(rest) ?? [];
  const choice = choiceLabel(key, word);
  if (choice !== undefined) {
    const parts = [named(`${label}: ${choice}`, spaced)];
    let left = rest.slice(spaced.length);
    for (let next; (next = NEXT_CHOICE.exec(left)); left = left.slice(next[0].length)) {
      const other = choiceLabel(key, next[2]!);
      if (other === undefined) break;
      // A label may hold a comma, so commas cannot part them.
      parts.push({ kind: 'text', text: ' or ' }, named(other, ` ${next[2]}`));
    }
    return [parts, left];
  }
  const found = place === "a column's line" && ASSIGNMENT.exec(rest);
  if (found) {
    const text = `${label} of ${found[3] ?? unquoted(found[1]!)}: ${found[4] ?? found[2]}`;
    return [[named(text, found[0])], rest.slice(found[0].length)];
  }
  const [quoted, value] = SHELL_WORD.exec(rest) ?? [];
  if (quoted === undefined) return [[named(label)], rest.replace(PLACEHOLDER, '')];
  return [
    [named(label, quoted), { kind: 'text', text: ': ' }, { kind: 'code', text: unquoted(value!) }],
    rest.slice(quoted.length),
  ];
}

export function messageParts(message: string): MessagePart[] {
  const parts: MessagePart[] = [];
  let rest = KEYS.has(`--${LEADING_KEY.exec(message)?.[0]}`) ? `--${message}` : message;
  for (let found = TOKEN.exec(rest); found; found = TOKEN.exec(rest)) {
    const [whole, code, verb = '', flag] = found;
    const before = rest.slice(0, found.index);
    rest = rest.slice(found.index + whole.length);
    const key = KEYS.get(flag ?? '');
    if (key) {
      const [own, left] = controlParts(key, flag!, rest);
      parts.push({ kind: 'text', text: before + (VERBS[verb] ?? '') }, ...own);
      rest = left;
    } else if (code ?? flag)
      parts.push({ kind: 'text', text: before + verb }, { kind: 'code', text: (code ?? flag)! });
    else parts.push({ kind: 'text', text: before + whole });
  }
  return [...parts, { kind: 'text', text: rest }];
}

/** For a tooltip, which has no markup. */
export function plainMessage(message: string): string {
  return messageParts(message)
    .map(({ text }) => text)
    .join('');
}

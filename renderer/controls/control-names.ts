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

/** A user's text in double quotes, code in backticks, or a flag with any "pass" before it. */
const TOKEN = /"(?:[^"\\]|\\.)*"|`([^`]+)`|(?<!\S)([Pp]ass )?(--[a-z][a-z-]*[a-z]|-o)\b/;
/** COL=V as shellWord writes it. */
const ASSIGNMENT = /^ (?:'((?:[^']|'\\'')+)=([^'=]+)'|([\w./@,-]+)=([\w/@-]+))/;

/**
 * Returns the control's label, with the flag's value if `rest` starts with one, and how many
 * characters of `rest` that value took.
 */
function withValue(key: SettingKey, rest: string): [string, number] {
  const { label, place } = SETTINGS[key].control!;
  const word = /^ ([\w-]+)/.exec(rest)?.[1] ?? '';
  const choice = choiceLabel(key, word);
  if (choice !== undefined) return [`${label}: ${choice}`, word.length + 1];
  const found = place === "a column's line" && ASSIGNMENT.exec(rest);
  if (!found) return [label, 0];
  const column = found[3] ?? found[1]!.replaceAll(String.raw`'\''`, "'");
  return [`${label} of ${column}: ${found[4] ?? found[2]}`, found[0].length];
}

export function messageParts(message: string): MessagePart[] {
  const parts: MessagePart[] = [];
  let rest = message;
  for (let found = TOKEN.exec(rest); found; found = TOKEN.exec(rest)) {
    const [whole, code, verb = '', flag] = found;
    const before = rest.slice(0, found.index);
    rest = rest.slice(found.index + whole.length);
    const key = KEYS.get(flag ?? '');
    if (key) {
      const [text, taken] = withValue(key, rest);
      const hint = `In ${SETTINGS[key].control!.place}. On the command line: ${flag}${rest.slice(0, taken)}`;
      const choose = verb.replace('Pass', 'Choose').replace('pass', 'choose');
      parts.push({ kind: 'text', text: before + choose }, { kind: 'control', text, hint });
      rest = rest.slice(taken);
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

// The library's messages name flags. The window has a control for each, and names that instead.
import { FORMATS } from '../../app/config/schema.js';

export interface Control {
  label: string;
  /** Where to look for it. */
  place: string;
  /** What it shows for the values that messages give its flag. */
  choices?: Record<string, string>;
  /** Its flag takes COL=V. */
  ofColumn?: true;
}

const COLUMN = "a column's line";
const [LAYOUT, MORE] = ['Layout', 'More layout options'];
const [READING, OUTPUT] = ['Reading options', 'Output options'];

export const CONTROLS: Record<string, Control> = {
  '--columns': { label: 'Columns', place: 'the left pane' },
  '--dtype': { label: 'Dtype', place: COLUMN, ofColumn: true },
  '--shape': { label: 'Shape', place: COLUMN, ofColumn: true },
  '--transform': { label: 'Transform', place: COLUMN, ofColumn: true },
  '--unpad-by': { label: 'Unpad by', place: COLUMN, ofColumn: true },
  '--pad-value': { label: 'Pad value', place: COLUMN, ofColumn: true },
  '--verbatim': { label: 'Keep cells verbatim', place: COLUMN },
  '--group': { label: 'Group with', place: COLUMN, choices: { none: 'No other' } },
  '--format': {
    label: 'Format',
    place: READING,
    choices: Object.fromEntries(FORMATS.map((name) => [name, name])),
  },
  '--bad-rows': { label: 'Bad rows', place: READING, choices: { skip: 'Skip and list' } },
  '--delimiter': { label: 'Delimiter', place: READING },
  '--header': {
    label: 'First row',
    place: READING,
    choices: { yes: 'Is a header', no: 'Is data' },
  },
  '--quotes': { label: 'Quotes', place: READING, choices: { no: 'Are text' } },
  '--decimal': { label: 'Decimals', place: READING, choices: { comma: 'As in 0,5' } },
  '--split-by-name': { label: 'Tell splits by file name', place: READING, choices: { no: 'off' } },
  '--strategy': {
    label: 'Strategy',
    place: 'the right pane',
    choices: { pad: 'Pad', bucket: 'Bucket', pack: 'Pack', ragged: 'Ragged' },
  },
  '--length': { label: 'Length', place: LAYOUT },
  '--overflow': {
    label: 'Longer rows',
    place: LAYOUT,
    choices: {
      error: 'Stop with an error',
      'keep-start': 'Cut, keeping the start',
      'keep-end': 'Cut, keeping the end',
      drop: 'Drop the row',
      split: 'Split into several records',
    },
  },
  '--overlap': { label: 'Overlap', place: LAYOUT },
  '--pad-side': { label: 'Pad side', place: LAYOUT, choices: { left: 'Left', right: 'Right' } },
  '--buckets': { label: 'Buckets', place: LAYOUT },
  '--bucket-cost': { label: 'Best for', place: LAYOUT },
  '--widths': { label: 'Widths', place: LAYOUT },
  '--bucket-by': { label: 'Bucket by', place: LAYOUT },
  '--max-segments': { label: 'Most in a pack', place: LAYOUT },
  '--nulls': {
    label: 'Nulls',
    place: MORE,
    choices: { fill: 'Fill with the pad value', drop: 'Drop the row' },
  },
  '--unpad': { label: 'Strip padding that the data has', place: MORE },
  '--multiple-of': { label: 'Multiple of', place: MORE },
  '--label': { label: 'Losses by', place: 'Losses and budget' },
  '--max-rows-lost': { label: 'Most rows lost', place: 'Losses and budget' },
  '--max-values-lost': { label: 'Most values lost', place: 'Losses and budget' },
  '--max-padding': { label: 'Most padding', place: 'Losses and budget' },
  '--split': { label: 'Splits', place: 'the right pane' },
  '--stratify': { label: 'Stratify by', place: 'Splits' },
  '--keep-together': { label: 'Keep together', place: 'Splits' },
  '--seed': { label: 'Seed', place: 'Splits' },
  '--name': { label: 'Name', place: OUTPUT },
  '--shuffle': { label: 'Shuffle the records', place: OUTPUT },
  '--threads': { label: 'Threads', place: OUTPUT },
  '--shard-size': { label: 'Shard size', place: OUTPUT },
  '--store': { label: 'Store', place: OUTPUT, choices: { compact: 'Compact, padded on loading' } },
  '--compression': { label: 'Compression', place: OUTPUT, choices: { none: 'none' } },
  '--engine': {
    label: 'Engine',
    place: OUTPUT,
    choices: { native: 'native', tensorflow: 'tensorflow' },
  },
  '--device': { label: 'Device', place: OUTPUT },
  '--overwrite': { label: 'Replace an earlier output', place: OUTPUT },
  '-o': { label: 'Output folder', place: 'the right pane' },
};

export type MessagePart =
  { kind: 'text' | 'code'; text: string } | { kind: 'control'; text: string; hint: string };

/** A user's text in double quotes, code in backticks, or a flag with any "pass" before it. */
const TOKEN = /"(?:[^"\\]|\\.)*"|`([^`]+)`|(?<!\S)([Pp]ass )?(--[a-z][a-z-]*[a-z]|-o)\b/;
/** COL=V as shellWord writes it. */
const ASSIGNMENT = /^ (?:'((?:[^']|'\\'')+)=([^'=]+)'|([\w./@,-]+)=([\w/@-]+))/;

/** A control's name with the value that starts `rest`, if one does, and that value's length. */
function withValue({ label, choices = {}, ofColumn }: Control, rest: string): [string, number] {
  const word = /^ ([\w-]+)/.exec(rest)?.[1] ?? '';
  if (Object.hasOwn(choices, word)) return [`${label}: ${choices[word]}`, word.length + 1];
  const found = ofColumn && ASSIGNMENT.exec(rest);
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
    const control = CONTROLS[flag ?? ''];
    if (control) {
      const [text, taken] = withValue(control, rest);
      const hint = `In ${control.place}. On the command line: ${flag}${rest.slice(0, taken)}`;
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

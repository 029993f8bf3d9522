// Finds where the rows are in a JSON file, without holding the file in memory.
import { DataError } from '../../base/errors.js';
import { listed, quoted } from '../../base/wording.js';
import {
  countLines,
  textStart,
  type FileBytes,
  type TextPosition,
} from '../../system/file-bytes.js';
import { native } from '../../system/native.js';
import { splitOfWord } from '../files/split-names.js';
import type { Reading } from '../source.js';
import { itemBlocks, jsonError, past, peekJson, splitMember } from './blocks.js';

/** A list or an object, passed over without parsing. */
export interface Container {
  start: TextPosition;
  end: TextPosition;
  opener: string;
  items: number;
  /** The start of the first item's text. */
  first: string;
}

export interface Member extends Container {
  key: string;
}

export type Layout =
  | { kind: 'lines' | 'documents' | 'members'; start: TextPosition }
  | { kind: 'array'; start: TextPosition; names?: string[] }
  | { kind: 'columns'; members: Member[] };

const MAX_MEMBERS = 10_000;

async function skim(bytes: FileBytes, start: TextPosition, opener: string): Promise<Container> {
  const container = { start, end: start, opener, items: 0, first: '' };
  if (opener !== '[' && opener !== '{') {
    const text = await bytes.readWhole(start, 2 ** 12, (read, last) => {
      const { spans } = native().splitJsonItems(read, false);
      return spans.length > 0 || last ? read.subarray(0, spans[1]) : undefined;
    });
    return { ...container, end: { position: start.position + text.length, line: start.line } };
  }
  const closer = opener === '[' ? ']' : '}';
  for await (const { text, spans, next } of itemBlocks(bytes, start, closer, 2 ** 17)) {
    container.first ||= text.subarray(spans[0] ?? 0, spans[1] ?? 0).toString('latin1', 0, 40);
    container.items += spans.length / 2;
    container.end = next;
  }
  return container;
}

/** The members of the object at `start`, or nothing where they are too many to be columns. */
export async function skimMembers(
  bytes: FileBytes,
  start: TextPosition,
): Promise<{ members: Member[]; end: TextPosition } | undefined> {
  const members: Member[] = [];
  let at = await peekJson(bytes, past(start));
  while (at.character !== '}') {
    if (members.length === MAX_MEMBERS) return undefined;
    const text = await bytes.read(at.position, 2 ** 12);
    const member = splitMember(text);
    if (!member) throw jsonError(bytes, at, 'a quoted key and its value should stand here');
    const { key, valueStart } = member;
    const line = at.line + countLines(text, 0, valueStart);
    const opener = text.toString('latin1', valueStart, valueStart + 1);
    const value = await skim(bytes, { position: at.position + valueStart, line }, opener);
    members.push({ key, ...value });
    at = await peekJson(bytes, value.end);
    if (at.character === ',') at = await peekJson(bytes, past(at));
    else if (at.character !== '}') throw jsonError(bytes, at, 'a comma or } should stand here');
  }
  return { members, end: past(at) };
}

/**
 * The keys of a file that is one object, and the items under each: -1 for a single value. There are
 * none for any other file.
 */
export async function topMembers(bytes: FileBytes): Promise<{ key: string; items: number }[]> {
  const start = await peekJson(bytes, textStart(bytes.head));
  const isObject = start.character === '{' && !startsLikeLines(bytes.head.subarray(start.position));
  const object = isObject ? await skimMembers(bytes, start) : undefined;
  if (!object || (await peekJson(bytes, object.end)).character !== '') return [];
  return object.members.map(({ key, opener, items }) => ({
    key,
    items: '[{'.includes(opener) ? items : -1,
  }));
}

function areColumns(members: readonly Member[], opener: string): boolean {
  return (
    members.length > 0 &&
    members.every((member) => member.opener === opener && member.items === members[0]!.items)
  );
}

/** The member that holds the rows, where the others only describe them. */
function findWrapped(members: readonly Member[], lone: boolean): Member | undefined {
  const lists = members.filter(({ opener }) => opener === '[');
  const ofObjects = lists.filter(({ first }) => first.startsWith('{'));
  if (members.length > 1 && areColumns(members, '[')) return undefined;
  const [rows] = ofObjects.length === 1 ? ofObjects : [];
  const named = rows && /^(data|rows|records|examples)$/.test(rows.key);
  if (named || (rows && lone && lists.length === 1)) return rows;
  const data = lists.length === 1 && lists[0]!.key === 'data' && lists[0]!.first.startsWith('[');
  return lone && data && members.length > 1 ? lists[0] : undefined;
}

/** pandas' `orient="split"`: the names in `columns`, and a tuple for each row in `data`. */
async function findSplitOrient(bytes: FileBytes, members: Member[]): Promise<Layout | undefined> {
  const keys = members.map(({ key }) => key).join();
  if (keys !== 'columns,index,data' && keys !== 'columns,data') return undefined;
  const { start, end } = members[0]!;
  const text = await bytes.read(start.position, end.position - start.position);
  try {
    const names = (JSON.parse(text.toString()) as unknown[]).map(String);
    return { kind: 'array', start: members.at(-1)!.start, names };
  } catch {
    throw jsonError(bytes, start, '"columns" is not a list of names');
  }
}

/** A file's splits are found before it is read, and so before it is unpacked. */
function checkNoPackedSplits({ file, config }: Reading, members: readonly Member[]): void {
  const keys = members.filter(({ key, opener }) => splitOfWord(key) && '[{'.includes(opener));
  const isOpen = config.splitByName && config.edition > 1 && !config.columns && file.lone;
  if (keys.length > 1 && isOpen && /\.gz$/i.test(file.path))
    throw new DataError(
      `The keys of ${file.path} name splits, which are told apart only in a file that is not compressed. Unpack it, or pass --split-by-name no.`,
    );
}

async function objectLayout(
  reading: Reading,
  start: TextPosition,
  members: Member[],
): Promise<Layout> {
  const { file, bytes, config, job } = reading;
  const say = (taken: string, other: string): void =>
    job.notice(`${file.path} was read as ${taken}. --format ${other}.`, taken);
  const asExample = 'json-example reads it as one example';

  if (config.format === 'json-columns') {
    if (areColumns(members, '[') || areColumns(members, '{')) return { kind: 'columns', members };
    const sizes = members.map(({ key, opener, items }) =>
      '[{'.includes(opener) ? `${quoted(key)} has ${items}` : `${quoted(key)} is no list`,
    );
    throw new DataError(
      `${file.path} line ${start.line}: a dict of columns needs equally long lists, but ` +
        `${listed(sizes)}. Correct the file, or leave out --format.`,
    );
  }
  checkNoPackedSplits(reading, members);
  const split = await findSplitOrient(bytes, members);
  if (split) {
    say("pandas' split layout, without its index", asExample);
    return split;
  }
  const wrapped = findWrapped(members, file.lone);
  if (wrapped) {
    const others = members.filter((member) => member !== wrapped).map(({ key }) => quoted(key));
    const without = others.length > 0 ? `, without ${listed(others)}` : '';
    say(`the rows in ${quoted(wrapped.key)}${without}`, asExample);
    return { kind: 'array', start: wrapped.start };
  }
  if (areColumns(members, '{') && members.every(({ first }) => /^"\d+"/.test(first))) {
    say("pandas' dict of columns, without its index", asExample);
    return { kind: 'columns', members };
  }
  if (file.lone && areColumns(members, '[')) {
    say('a dict of columns', asExample);
    return { kind: 'columns', members };
  }
  if (members.some(({ opener }) => '[{'.includes(opener))) {
    say(
      'one example',
      'json-columns reads its keys as columns, and json-index as the names of rows',
    );
  }
  return { kind: 'documents', start };
}

/** Whether a second value starts on the line after the first, as it does in JSON Lines. */
function startsLikeLines(text: Buffer): boolean {
  const [first = '', second = ''] = text.toString('latin1').split(/\s*\n\s*/, 2);
  return first.length > 1 && !/[,[{:]$/.test(first) && /^[[{]/.test(second);
}

/** The layout of one split, in a file whose keys are the splits. */
async function splitLayout(reading: Reading, start: TextPosition): Promise<Layout> {
  const { file, bytes } = reading;
  const { members } = (await skimMembers(bytes, start))!;
  const own = members.find(({ key }) => file.keys!.has(key))!;
  if (own.opener === '[') return { kind: 'array', start: own.start };
  const inner = await skimMembers(bytes, own.start);
  if (!inner || (areColumns(inner.members, '{') && !/^"\d+"/.test(inner.members[0]!.first)))
    return { kind: 'members', start: own.start };
  const layout = await objectLayout(reading, own.start, inner.members);
  if (layout.kind !== 'documents') return layout;
  throw new DataError(
    `${file.path} line ${own.start.line}: ${quoted(own.key)} names a split, but holds neither a list of rows nor equally long columns. Correct it, or pass --split-by-name no.`,
  );
}

export async function findLayout(reading: Reading): Promise<Layout> {
  const { file, bytes, config } = reading;
  const start = await peekJson(bytes, textStart(bytes.head));
  if (file.keys) return splitLayout(reading, start);
  const { character } = start;
  const head = bytes.head.subarray(start.position);
  const byName = config.format === undefined && /\.(jsonl|ndjson)(\.gz)?$/i.test(file.path);
  const container = character === '[' || character === '{';
  if (config.format === 'jsonl' || !container || startsLikeLines(head))
    return { kind: 'lines', start };
  if (config.format === 'json-example') return { kind: 'documents', start };
  // A .jsonl or .ndjson extension is trusted, unless the first line opens a longer document.
  const opensDocument = /^(\[\s*\{|[[{]\s*\n)/.test(head.toString('latin1', 0, 256));
  if (byName && !opensDocument) return { kind: 'lines', start };

  const indexed =
    config.format === 'json-index' ||
    (!byName && /^\{\s*"\d+"\s*:\s*\{\s*"(?!\d+")/.test(head.toString('latin1', 0, 256)));
  const object = character === '{' && !indexed ? await skimMembers(bytes, start) : undefined;
  const { end } = object ?? (await skim(bytes, start, character));
  const rest = await peekJson(bytes, end);
  if (rest.character !== '') {
    if (end.line === start.line && rest.line > end.line) return { kind: 'lines', start };
    if ('[{'.includes(rest.character)) return { kind: 'documents', start };
    throw jsonError(bytes, rest, 'text follows the end of the JSON');
  }
  if (character === '[') return { kind: 'array', start };
  if (indexed) {
    reading.job.notice(`${file.path} was read as a dict of rows, without their keys.`, 'indexed');
    return { kind: 'members', start };
  }
  return object && !byName
    ? objectLayout(reading, start, object.members)
    : { kind: 'documents', start };
}

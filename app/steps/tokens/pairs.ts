// Encodes two texts as one row, or as windows over the second text that each hold the first.
import type { Tokenizer } from 'tokenizers';
import { INPUT_IDS } from '../../base/conventions.js';
import { counted, grouped, quoted } from '../../base/wording.js';
import { columnIn, type Batch, type Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { prefixed } from '../../columns/names.js';
import { valuesOf } from '../../columns/values.js';
import { cellReader } from '../../values/cell.js';
import type { StepContext } from '../context.js';
import type { Fail, Operation } from '../kind.js';
import { textColumn } from '../text/text-column.js';
import {
  answerReader,
  checkAnswerColumns,
  tokensOf,
  type AnswerColumns,
  type Span,
} from './answers.js';
import { encodeEach, idColumn } from './encode.js';
import type { LoadedTokenizer } from './load-tokenizer.js';

export interface PairSettings {
  pair: string[];
  length?: number;
  overlap?: number;
  answer?: AnswerColumns;
  eos?: boolean;
  into?: string;
}

/** The names of the ids, the type ids and, with an answer, its first and last position. */
export function pairColumns({ answer, into }: Partial<PairSettings>): string[] {
  return [INPUT_IDS, 'token_type_ids', ...(answer ? ['start_positions', 'end_positions'] : [])].map(
    (name) => prefixed(into, name),
  );
}

/** The special tokens before, between and after the texts, and the type ids of all five parts. */
interface Frame {
  ids: [before: number[], between: number[], after: number[]];
  types: [before: number[], first: number, between: number[], second: number, after: number[]];
}

async function frameOf(tokenizer: Tokenizer): Promise<Frame> {
  const [text] = await tokenizer.encodeBatch(['a'], { addSpecialTokens: false });
  const probe = tokenizer.postProcess(text!, text, true);
  const [ids, types, special] = [probe.getIds(), probe.getTypeIds(), probe.getSpecialTokensMask()];
  const first = special.indexOf(0);
  const second = special.indexOf(0, first + text!.getLength());
  const partsOf = (all: number[]): Frame['ids'] => [
    all.slice(0, first),
    all.slice(first + text!.getLength(), second),
    all.slice(second + text!.getLength()),
  ];
  const [before, between, after] = partsOf(types);
  return {
    ids: partsOf(ids),
    types: [before, types[first]!, between, types[second]!, after],
  };
}

/** How many tokens each text keeps. As in the library, the longer one is cut first. */
function cutLongestFirst(first: number, second: number, room: number): [number, number] {
  if (first + second <= room) return [first, second];
  const shorter = Math.min(first, second, Math.floor(room / 2));
  return first > second ? [room - shorter, shorter] : [shorter, room - shorter];
}

interface EncodedPair {
  first: Int32Array;
  second: Int32Array;
  /** The answer's tokens in `second`. */
  answer?: Span;
  /** The part of `second` in each new row. A bad row has none. */
  windows: Span[];
}

const NO_IDS = new Int32Array();
const NO_WINDOW: Span = { start: 0, end: 0 };

function holds(window: Span, { start, end }: Span): boolean {
  return window.start <= start && end <= window.end;
}

export async function preparePair<Settings extends PairSettings>(
  settings: Settings,
  loaded: LoadedTokenizer,
  context: StepContext,
): Promise<Operation<Settings, 'map' | 'expand'>> {
  const { pair, length = Infinity, overlap, answer } = settings;
  const { job, label } = context;
  const { tokenizer } = loaded;
  for (const name of pair) textColumn(name, context, 0);
  if (answer) checkAnswerColumns(answer, context);
  const [idsName, typesName, ...positionNames] = pairColumns(settings) as [string, string];
  const frame = await frameOf(tokenizer);
  const [before, between, after] = frame.ids;
  if (settings.eos && after.at(-1) !== (await loaded.endId())) {
    after.push(await loaded.endId());
    frame.types[4].push(frame.types[3]);
  }
  const room = length - frame.ids.flat().length;
  if (room < 2 + (overlap ?? 0))
    throw context.refusal(
      `a length of ${length} leaves no room for both texts beside ${counted(length - room, 'special token')}${overlap ? ` and an overlap of ${overlap}` : ''}. Raise it.`,
    );
  const tokens = { name: idsName, read: 0, dropped: 0 };
  const found = { 'rows-cut': 0, 'answers-in-no-window': 0 };

  /** Cuts the texts of a row, or divides the second one into windows. */
  function fit(own: EncodedPair, fail: (problem: string) => void): void {
    const [firstCount, secondCount] = [own.first.length, own.second.length];
    const size = room - firstCount;
    if (overlap === undefined) {
      const [first, second] = cutLongestFirst(firstCount, secondCount, room);
      own.first = own.first.subarray(0, first);
      own.windows = [{ start: 0, end: second }];
      tokens.dropped += firstCount + secondCount - first - second;
      if (firstCount + secondCount > room) found['rows-cut']++;
    } else if (secondCount > size && size <= overlap) {
      fail(
        `${quoted(pair[0]!)} has ${counted(firstCount, 'token')}, so a window of ${length} cannot move on with an overlap of ${overlap}. Raise the length, or lower the overlap.`,
      );
      return;
    } else
      for (let start = 0; own.windows.at(-1)?.end !== secondCount; start += size - overlap)
        own.windows.push({ start, end: Math.min(start + size, secondCount) });
    tokens.read += firstCount + secondCount + frame.ids.flat().length;
    if (own.answer && !own.windows.some((window) => holds(window, own.answer!)))
      found['answers-in-no-window']++;
  }

  async function encode(batch: Batch, fail: Fail): Promise<EncodedPair[]> {
    const readers = pair.map((name) => cellReader(columnIn(batch, name)));
    const answerAt = answer && answerReader(batch, answer, fail);
    const pairs = Array.from({ length: batch.rows }, (): EncodedPair => ({
      first: NO_IDS,
      second: NO_IDS,
      windows: [],
    }));
    function* texts(): Generator<{ text: string; row: number; isSecond?: true; span?: Span }> {
      for (let row = 0; row < batch.rows; row++) {
        const [first, second] = readers.map((cellAt) => cellAt(row));
        if (typeof first !== 'string' || typeof second !== 'string') {
          const name = pair[first === null ? 0 : 1]!;
          fail(row, `${quoted(name)} is null. Correct the row, or filter it out first.`);
          continue;
        }
        yield { text: first, row };
        yield { text: second, row, isSecond: true, span: answerAt?.(row, second) };
      }
    }
    await encodeEach(tokenizer, texts(), ({ row, isSecond, span }, encoding) => {
      const own = pairs[row]!;
      own[isSecond ? 'second' : 'first'] = Int32Array.from(encoding.getIds());
      if (!isSecond) return;
      own.answer = span && tokensOf(span, encoding.getOffsets());
      if (span && !own.answer)
        fail(row, 'the tokenizer gives no token for the answer. Correct it.');
      else fit(own, (problem) => fail(row, problem));
    });
    return pairs;
  }

  function columnsOf(rows: readonly [EncodedPair, Span][]): Column[] {
    const repeated = (type: number, count: number): Int32Array => new Int32Array(count).fill(type);
    const ids = rows.map(([{ first, second }, { start, end }]) => {
      return [before, first, between, second.subarray(start, end), after];
    });
    const types = ids.map((parts) =>
      frame.types.map((type, at) =>
        Array.isArray(type) ? type : repeated(type, parts[at]!.length),
      ),
    );
    const positions = positionNames.map((name, isEnd): Column => {
      const places = Int32Array.from(rows, ([own, window]) => {
        if (!own.answer || !holds(window, own.answer)) return 0;
        const token = isEnd ? own.answer.end - 1 : own.answer.start;
        return before.length + own.first.length + between.length + token - window.start;
      });
      return { name, dtype: 'int64', levels: [], values: valuesOf('int32', places) };
    });
    return [idColumn(idsName, ids), idColumn(typesName, types), ...positions];
  }

  const ofTokens: Partial<ColumnInfo> = {
    ends: [before.length, after.length],
    sequenceAxes: ['varying'],
  };
  const lifecycle = {
    traits: new Map<string, Partial<ColumnInfo>>([
      [idsName, { ...ofTokens, padValue: loaded.padId, isPointedInto: answer && true }],
      [typesName, { ...ofTokens, sharesPadValue: true }],
    ]),
    found,
    cut: [tokens],
    finish(): Partial<Settings> {
      loaded.noticePad(idsName);
      if (tokens.dropped > 0)
        job.notice(
          `${label} cut ${counted(tokens.dropped, 'token')} from ${counted(found['rows-cut'], 'row')}, to fit the length ${grouped(length)}.`,
        );
      if (found['answers-in-no-window'] > 0)
        job.notice(
          `${label}: no row holds the whole answer of ${counted(found['answers-in-no-window'], 'question')}, which will be learned as having none. ${overlap === undefined ? 'Give the step an overlap' : 'Raise the overlap'}, or raise the length.`,
        );
      return loaded.pinned() as object;
    },
  };
  if (overlap === undefined)
    return {
      ...lifecycle,
      map: async (batch, fail) =>
        columnsOf((await encode(batch, fail)).map((own) => [own, own.windows[0] ?? NO_WINDOW])),
    };
  return {
    ...lifecycle,
    async expand(batch, fail) {
      const pairs = await encode(batch, fail);
      return {
        counts: Int32Array.from(pairs, ({ windows }) => windows.length),
        columns: (parents, items) =>
          columnsOf(
            Array.from(parents, (row, at) => [pairs[row]!, pairs[row]!.windows[items[at]!]!]),
          ),
      };
    },
  };
}

// Turns text, lists of words or pairs of texts into token ids with Hugging Face's tokenizers.
import * as z from 'zod';
import { IGNORED_LABEL } from '../../base/conventions.js';
import { columnIn } from '../../columns/batch.js';
import { plainObject } from '../../config/forms.js';
import { locateTokenizer, TRANSFORM_SETTINGS } from '../../config/transforms.js';
import { cellReader } from '../../values/cell.js';
import type { StepContext } from '../context.js';
import {
  columnName,
  newName,
  defineStep,
  FIELD_CONTROLS,
  type MapColumns,
  type Operation,
} from '../kind.js';
import { encodeEach, idColumn, specialEnds } from './encode.js';
import { loadTokenizer, type LoadedTokenizer } from './load-tokenizer.js';
import { pairColumns, preparePair } from './pairs.js';
import { prepareTags, wordEncoder } from './words.js';

const settings = z
  .strictObject({
    column: columnName.optional().describe('the column of text or words'),
    ...TRANSFORM_SETTINGS.tokenize,
    aligned: TRANSFORM_SETTINGS.tokenize.aligned.register(FIELD_CONTROLS, { control: 'column' }),
    pair: z
      .array(columnName)
      .length(2, 'expected two columns')
      .optional()
      .describe('in place of column, two columns of text that become one row of input_ids'),
    length: z
      .int()
      .min(2)
      .optional()
      .describe("the most tokens in a pair's row; the longer text is cut first"),
    overlap: z
      .int()
      .min(0)
      .optional()
      .describe('gives windows over the second text, which share this many tokens, and cuts none'),
    answer: plainObject(z.strictObject({ text: columnName, start: columnName }))
      .optional()
      .describe("the columns of an answer's text, and of its start in the second text"),
    into: newName.optional().describe("a prefix for the names of a pair's new columns"),
  })
  .refine(
    ({ column, pair }) => (column === undefined) !== (pair === undefined),
    'it needs the setting column, or else pair',
  )
  .refine(
    ({ pair, length, overlap, answer, into }) =>
      pair !== undefined || (length ?? overlap ?? answer ?? into) === undefined,
    'length, overlap, answer and into are for a pair. One column is cut by --length and --overflow',
  )
  .refine(
    ({ length, overlap }) => overlap === undefined || length !== undefined,
    'an overlap needs the setting length',
  );

type Settings = z.output<typeof settings>;

function textEncoder(
  name: string,
  { tokenizer }: LoadedTokenizer,
  [opening, closing]: readonly [number[], number[]],
): MapColumns {
  return {
    async map(batch) {
      const cellAt = cellReader(columnIn(batch, name));
      const rows = Array<ArrayLike<number>[] | undefined>(batch.rows).fill(undefined);
      function* texts(): Generator<{ text: string; row: number }> {
        for (const row of rows.keys()) {
          const text = cellAt(row);
          if (typeof text === 'string') yield { text, row };
        }
      }
      await encodeEach(tokenizer, texts(), ({ row }, encoding) => {
        rows[row] = [opening, encoding.getIds(), closing];
      });
      return [idColumn(name, rows)];
    },
  };
}

async function prepareColumn(
  name: string,
  given: Settings,
  context: StepContext,
): Promise<Operation<Settings, 'map'>> {
  const info = context.column(name);
  if (info.dtype !== 'string' || info.rank > 1) throw context.unfit(info, 'text or lists of words');
  const aligned = await prepareTags(name, given.aligned, context);
  const loaded = await loadTokenizer(given, context.job);
  const special = await specialEnds(loaded.tokenizer);
  const [opening, closing] = special;
  if (given.eos && closing.at(-1) !== (await loaded.endId())) closing.push(await loaded.endId());
  const ends: [number, number] = [opening.length, closing.length];
  const words =
    info.rank === 1 ? await wordEncoder(name, aligned, loaded, special, context) : undefined;
  const encoder = words ?? textEncoder(name, loaded, special);
  return {
    traits: new Map([
      [name, { padValue: loaded.padId, ends }],
      ...aligned.map((own) => [own, { padValue: IGNORED_LABEL, ends }] as const),
    ]),
    map: (batch, fail, firstRow) => encoder.map(batch, fail, firstRow),
    finish() {
      loaded.noticePad(name);
      words?.giveNotices();
      return { ...loaded.pinned(), aligned };
    },
  };
}

export const tokenize = defineStep<Settings, 'map' | 'expand'>({
  name: 'tokenize',
  primitive: 'map',
  summary:
    'Turns text, lists of words or a pair of texts into the ids of a Hugging Face tokenizer. Tags follow their words, and an answer becomes its positions.',
  examples: [
    'tokenize: {column: text, path: openai-community/gpt2, eos: true}',
    'tokenize: {pair: [premise, hypothesis], path: google-bert/bert-base-uncased, length: 128}',
    'tokenize: {pair: [question, context], path: google-bert/bert-base-uncased, length: 384, overlap: 128, answer: {text: answers/text, start: answers/answer_start}}',
  ],
  settings,
  columns(names, given) {
    const { column, pair, answer } = given;
    if (!pair) names.replace(column!);
    else names.exchange([...pair, ...Object.values(answer ?? {})], pairColumns(given));
  },
  tokenColumns: (given) => ({ ids: given.column ?? pairColumns(given)[0]! }),
  files: ({ path }, locate) => ({ path: locateTokenizer(path, locate) }),
  makesSeveralRows: ({ overlap }) => overlap !== undefined,
  prepare: async (given, context) =>
    given.pair
      ? preparePair(
          { ...given, pair: given.pair },
          await loadTokenizer(given, context.job),
          context,
        )
      : prepareColumn(given.column!, given, context),
});

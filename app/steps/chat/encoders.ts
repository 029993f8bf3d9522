// The two ways from a row to its ids and labels: by a chat template, or as a prompt and its completion.
import { IGNORED_LABEL } from '../../base/conventions.js';
import { quoted } from '../../base/wording.js';
import { columnIn, type Batch } from '../../columns/batch.js';
import { cellReader } from '../../values/cell.js';
import type { Fail } from '../kind.js';
import type { Span } from '../tokens/answers.js';
import { encodeEach, specialEnds } from '../tokens/encode.js';
import type { LoadedTokenizer } from '../tokens/load-tokenizer.js';
import { WordCache } from '../tokens/word-cache.js';
import { chatReader } from './chat-rows.js';
import type { ChatTemplate, Remark } from './chat-template.js';
import { BadChat, isAssistant } from './conversation.js';
import { idsAndLabels } from './labels.js';
import type { ChatSettings } from './settings.js';

export interface EncodedChat {
  row: number;
  ids: Int32Array;
  labels: Int32Array;
  remarks: (Remark | 'with-last-turn-open')[];
}

/** It gives nothing for a bad row. */
export type ChatEncoder = (batch: Batch, fail: Fail) => Promise<EncodedChat[]>;

export function templateEncoder(
  settings: ChatSettings,
  loaded: LoadedTokenizer,
  template: ChatTemplate,
): ChatEncoder {
  const { tokenizer, addedTokens } = loaded;
  const words = new WordCache(loaded);
  const addedIds = new Set([...addedTokens].map((token) => tokenizer.tokenToId(token)));
  const { marks } = template;
  type Text = Pick<EncodedChat, 'row' | 'remarks'> & { text: string; spans: Span[] };

  function* texts(batch: Batch, fail: Fail): Generator<Text & { edges: number[] }> {
    const chatAt = chatReader(batch, settings);
    for (let row = 0; row < batch.rows; row++) {
      try {
        const chat = chatAt(row);
        const { turns, ...rendered } = template.render(chat);
        const own: Text = { ...rendered, row, spans: turns.filter((_, at) => chat.isTrained[at]) };
        if (/\p{Surrogate}/u.test(own.text))
          throw new BadChat('a string holds half of a surrogate pair. Correct it.');
        if (marks?.leavesLastTurnOpen && isAssistant(chat.messages.at(-1)!)) {
          const stop = chat.messages.at(-1)!.has('tool_calls')
            ? marks.stops.at(-1)
            : marks.stops[0];
          if (settings.eos) turns.at(-1)!.end = (own.text += stop).length;
          else own.remarks.push('with-last-turn-open');
        }
        yield { ...own, edges: own.spans.flatMap(({ start, end }) => [start, end]) };
      } catch (error) {
        if (!(error instanceof BadChat)) throw error;
        fail(row, error.message);
      }
    }
  }

  return async (batch, fail) => {
    const chats: EncodedChat[] = [];
    await words.encodeEach(texts(batch, fail), ({ row, spans, remarks }, parts) => {
      const { ids, labels } = idsAndLabels(parts, spans, (id) => addedIds.has(id));
      chats.push({ row, ids, labels: marks ? labels : ids, remarks });
    });
    return chats;
  };
}

/** The two texts are encoded apart, so that the prompt has the ids that it will have in use. */
export async function plainEncoder(
  { prompt, completion, loss }: ChatSettings,
  loaded: LoadedTokenizer,
): Promise<ChatEncoder> {
  const { tokenizer } = loaded;
  const [[opening], endId] = [await specialEnds(tokenizer), await loaded.endId()];
  const names = [prompt!, completion!];

  function* texts(batch: Batch, fail: Fail): Generator<{ text: string; row: number }> {
    const readers = names.map((name) => cellReader(columnIn(batch, name)));
    for (let row = 0; row < batch.rows; row++) {
      const cells = readers.map((cellAt) => cellAt(row) as string | null);
      if (cells.includes(null))
        fail(row, `${quoted(names[cells.indexOf(null)]!)} is null. Correct the row.`);
      else yield* cells.map((text) => ({ text: text!, row }));
    }
  }

  return async (batch, fail) => {
    const chats: EncodedChat[] = [];
    let asked: number[] | undefined;
    await encodeEach(tokenizer, texts(batch, fail), ({ row }, encoding) => {
      if (!asked) {
        asked = opening.concat(encoding.getIds());
        return;
      }
      const ids = new Int32Array(asked.concat(encoding.getIds(), endId));
      const labels = loss === 'all' ? ids : ids.slice().fill(IGNORED_LABEL, 0, asked.length);
      chats.push({ row, ids, labels, remarks: [] });
      asked = undefined;
    });
    return chats;
  };
}

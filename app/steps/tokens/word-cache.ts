// Most of a text is words that have come before. Where a tokenizer always splits such a word off,
// the word's ids are looked up, which is several times as fast as encoding it again.
import type { Encoding } from 'tokenizers';
import { encodeEach } from './encode.js';
import type { LoadedTokenizer } from './load-tokenizer.js';

/** A space and a plain word, between two others. A text is only ever cut before and after one. */
const PLAIN_WORD = /(?<=[A-Za-z.,]) [A-Za-z]{1,24}[.,]?(?= [A-Za-z])/g;
const PROBE = "In a line, I saw. The aB CD it's x, y. 12 one two\n\nthree a b c é d e f";
const MOST_WORDS = 2 ** 17;

/** The ids of a text's characters from `start` to where the next part starts. */
export interface Part {
  start: number;
  ids: number[];
  /** A part whose ids came from the cache has no `text` and no `encoding`. */
  text?: string;
  encoding?: Encoding;
}

/** Whether the pre-tokenizer splits the text before and after each plain word. */
async function splitsAtWords({
  tokenizer,
  encodesWordsIndependently,
}: LoadedTokenizer): Promise<boolean> {
  if (!encodesWordsIndependently) return false;
  const encoding = await tokenizer.encode(PROBE, null, { addSpecialTokens: false });
  const isSplitAt = (space: number): boolean =>
    encoding.charToWord(space - 1) !== encoding.charToWord(space + 1) &&
    encoding.charToWord(space - 1) !== encoding.charToWord(space);
  return [...PROBE.matchAll(PLAIN_WORD)].every(
    ({ index, 0: word }) => isSplitAt(index) && isSplitAt(index + word.length),
  );
}

export class WordCache {
  readonly #loaded: LoadedTokenizer;
  /** A word that is being encoded has no ids yet. */
  readonly #ids = new Map<string, number[] | undefined>();
  #isUsable?: boolean;

  constructor(loaded: LoadedTokenizer) {
    this.#loaded = loaded;
  }

  /**
   * Encodes each item's text in parts, whose ids together are those of the whole text. A part that
   * holds one of the item's rising `edges`, other than at its ends, always has its encoding.
   */
  async encodeEach<Item extends { text: string; edges: readonly number[] }>(
    items: Iterable<Item>,
    use: (item: Item, parts: Part[]) => void,
  ): Promise<void> {
    const isUsable = (this.#isUsable ??= await splitsAtWords(this.#loaded));
    const known = this.#ids;
    type Unknown = { text: string; part: Part; isWord: boolean; onDone?: () => void };

    function* unknownParts(): Generator<Unknown> {
      for (const item of items) {
        const parts: Part[] = [];
        let [done, edge] = [0, 0];
        const unknownUpTo = (end: number, isWord = false): Unknown => {
          const part = { start: done, text: item.text.slice(done, end), ids: [] };
          parts.push(part);
          done = end;
          return { text: part.text, part, isWord };
        };
        for (const { index, 0: word } of isUsable ? item.text.matchAll(PLAIN_WORD) : []) {
          while (item.edges[edge]! <= index) edge++;
          if (item.edges[edge]! < index + word.length) continue;
          const ids = known.get(word);
          if (!ids && (known.size === MOST_WORDS || known.has(word))) continue;
          if (index > done) yield unknownUpTo(index);
          const last = parts.at(-1)!;
          if (ids && last.text === undefined && item.edges[edge - 1] !== index)
            for (const id of ids) last.ids.push(id);
          else if (ids) parts.push({ start: index, ids: [...ids] });
          else {
            // A slice would keep its whole text in memory, so the key is a copy.
            known.set(Buffer.from(word).toString(), undefined);
            yield unknownUpTo(index + word.length, true);
          }
          done = index + word.length;
        }
        yield { ...unknownUpTo(item.text.length), onDone: () => use(item, parts) };
      }
    }

    await encodeEach(this.#loaded.tokenizer, unknownParts(), (unknown, encoding) => {
      const ids = encoding.getIds();
      Object.assign(unknown.part, { ids, encoding });
      if (unknown.isWord) known.set(unknown.text, ids);
      unknown.onDone?.();
    });
  }
}

// Shows token ids as text again, with the parts that are trained on.
import { IGNORED_LABEL } from '../../base/conventions.js';
import type { TokenizerSettings } from '../../config/transforms.js';
import type { Job } from '../../system/job.js';
import type { Cell } from '../../values/cell.js';
import { namesAfter } from '../compile.js';
import type { Step } from '../kind.js';
import { loadTokenizer } from './load-tokenizer.js';

export interface TextPart {
  text: string;
  isTrained: boolean;
}

/** A column of token ids, and that of their labels, by the names that they have after the last step. */
export interface TokenColumns {
  ids: string;
  labels?: string;
  settings: TokenizerSettings;
}

export interface TokenDecoder extends TokenColumns {
  /** Undefined where the cell is no list of ids. */
  decode(ids: Cell | undefined, labels: Cell | undefined): Promise<TextPart[] | undefined>;
}

export function tokenColumnsOf(steps: readonly Step[]): TokenColumns[] {
  return steps.flatMap(({ kind, settings }, at) => {
    const made = kind.tokenColumns?.(settings);
    const finalName = (name?: string): string | undefined =>
      name === undefined
        ? undefined
        : namesAfter(steps.slice(at + 1), [name]).columns.find(({ source }) => source === name)
            ?.name;
    const [ids, labels] = [finalName(made?.ids), finalName(made?.labels)];
    return ids === undefined ? [] : { ids, labels, settings: settings as TokenizerSettings };
  });
}

function isIdList(cell: Cell | undefined): cell is number[] {
  return Array.isArray(cell) && cell.every((id) => Number.isInteger(id) && (id as number) >= 0);
}

export async function tokenDecoders(steps: readonly Step[], job: Job): Promise<TokenDecoder[]> {
  const decoders: TokenDecoder[] = [];
  for (const columns of tokenColumnsOf(steps)) {
    const { tokenizer } = await loadTokenizer(columns.settings, job);
    const decode: TokenDecoder['decode'] = async (ids, labels) => {
      if (!isIdList(ids)) return undefined;
      const isTrained = ids.map((_, at) => Array.isArray(labels) && labels[at] !== IGNORED_LABEL);
      const ends = [...ids.keys()].filter((at) => isTrained[at] !== isTrained[at + 1]);
      // A decoder treats the first token apart, so each part is what it adds to the text before it.
      const texts = await tokenizer.decodeBatch(
        ends.map((end) => ids.slice(0, end + 1)),
        false,
      );
      return texts.map((text, at) => ({
        text: text.slice(texts[at - 1]?.length),
        isTrained: isTrained[ends[at]!]!,
      }));
    };
    decoders.push({ ...columns, decode });
  }
  return decoders;
}

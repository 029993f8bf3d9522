// Which tokenizer a suggestion uses.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { locateTokenizer } from '../config/transforms.js';
import type { Sample } from './sample.js';

/** Small and open models' tokenizers, for a user who has named none. */
export const STOCK_TOKENIZERS = {
  encoder: 'google-bert/bert-base-uncased',
  cased: 'google-bert/bert-base-cased',
  chat: 'HuggingFaceTB/SmolLM2-135M-Instruct',
  documents: 'openai-community/gpt2',
  multilingual: 'FacebookAI/xlm-roberta-base',
} as const;

/** The folder of a tokenizer that was saved beside the first file, or in `tokenizer/` there. */
export function tokenizerBeside({ files }: Sample): string | undefined {
  const folder = path.dirname(files[0]!.path);
  const found = [folder, path.join(folder, 'tokenizer')].find((own) =>
    existsSync(path.join(own, 'tokenizer.json')),
  );
  return found && locateTokenizer(`./${found}`, () => found);
}

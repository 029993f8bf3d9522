// Loads a tokenizer with Hugging Face's own library, and finds the id to pad with.
import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import type { Tokenizer } from 'tokenizers';
import { DataError, reasonOf } from '../../base/errors.js';
import { isModelName, type SettingsOf } from '../../config/transforms.js';
import type { Job } from '../../system/job.js';
import { readTokenizer } from './tokenizer-files.js';

interface TokenizerFile {
  padding?: { pad_id: number } | null;
  added_tokens?: { id: number; content: string; special: boolean }[];
}

/** The tokenizer's pad id or, if it has none, its end-of-text id, as is usual for GPT-2. */
function findPad(
  tokenizer: Tokenizer,
  { padding, added_tokens: added = [] }: TokenizerFile,
  configText = '{}',
): { id?: number; standIn?: string } {
  const config = JSON.parse(configText) as Record<
    string,
    string | { content: string } | null | undefined
  >;
  const find = (key: string, usual: RegExp): string | undefined => {
    const given = config[key];
    return (
      (typeof given === 'string' ? given : given?.content) ??
      added.find(({ content, special }) => special && usual.test(content))?.content
    );
  };
  const [pad, end] = [
    find('pad_token', /^\W*pad\W*$/i),
    find('eos_token', /endoftext|end_of_text|^<\/s>$|^<eos>$/),
  ];
  const own = padding?.pad_id ?? (pad === undefined ? null : tokenizer.tokenToId(pad));
  return own === null
    ? {
        id: end === undefined ? undefined : (tokenizer.tokenToId(end) ?? undefined),
        standIn: end ?? '0',
      }
    : { id: own };
}

export interface LoadedTokenizer {
  tokenizer: Tokenizer;
  /** These are matched whole, before any text is split. */
  addedTokens: Set<string>;
  /** `standIn` is the token used for padding when the tokenizer has no pad token. */
  pad: { id?: number; standIn?: string };
  /** The file's path or the model's name, and the file's checksum. */
  source: string;
  sha256: string;
}

export async function loadTokenizer(
  given: SettingsOf<'tokenize'>,
  job: Job,
): Promise<LoadedTokenizer> {
  const { source, text, configText } = await readTokenizer(given, job);
  const sha256 = createHash('sha256').update(text).digest('hex');
  if ((given.sha256 ?? sha256) !== sha256)
    throw new DataError(
      `${given.path} is not the tokenizer that the pipeline was made with, and would give other ids. ${isModelName(source) ? 'Name the revision that it had' : 'Restore it'}, or take sha256 out of the pipeline.`,
    );
  const library = createRequire(import.meta.url)('tokenizers') as { Tokenizer: typeof Tokenizer };
  let tokenizer: Tokenizer;
  let file: TokenizerFile;
  let pad: LoadedTokenizer['pad'];
  try {
    tokenizer = library.Tokenizer.fromString(text);
    file = JSON.parse(text) as TokenizerFile;
    pad = findPad(tokenizer, file, configText);
  } catch (error) {
    throw new DataError(
      `${given.path} is no tokenizer.json (${reasonOf(error)}). Write one with the tokenizer's save_pretrained.`,
    );
  }
  // tokenizer.json may enable both, and its truncation would lose tokens without counting them.
  tokenizer.disableTruncation();
  tokenizer.disablePadding();
  const addedTokens = new Set(file.added_tokens?.map(({ content }) => content));
  return { tokenizer, addedTokens, pad, source, sha256 };
}

// Loads a tokenizer with Hugging Face's own library, and finds its special tokens.
import { createRequire } from 'node:module';
import type { Tokenizer } from 'tokenizers';
import { DataError, reasonOf } from '../../base/errors.js';
import { quoted } from '../../base/wording.js';
import type { TokenizerSettings } from '../../config/transforms.js';
import type { Job } from '../../system/job.js';
import {
  applyConfig,
  namedTokens,
  stagesOf,
  type TokenizerConfig,
  type TokenizerJson,
} from './tokenizer-config.js';
import { CONFIG, TokenizerFiles } from './tokenizer-files.js';

/** How the special tokens are spelt in tokenizers whose config does not name them. */
const USUAL_TOKENS = {
  pad_token: /^\W*pad\W*$/i,
  bos_token: /begin_of_text|^<s>$|^<bos>$/,
  eos_token: /endoftext|end_of_text|^<\/s>$|^<eos>$/,
};

export interface LoadedTokenizer {
  tokenizer: Tokenizer;
  files: TokenizerFiles;
  config: TokenizerConfig;
  /** These are matched whole, before any text is split. */
  addedTokens: Set<string>;
  /** A word that the pre-tokenizer splits off gets the same ids, whatever text surrounds it. */
  encodesWordsIndependently: boolean;
  /** The tokenizer's pad id or, if it has none, its end-of-text id, as is usual for GPT-2. */
  padId?: number;
  /** The special tokens by name, such as `eos_token`. It may have to read another file. */
  specialTokens(): Promise<Record<string, string>>;
  /** It throws where the tokenizer has no end-of-text token. */
  endId(): Promise<number>;
  /** Says so if the tokenizer has no pad token, and another pads `column`. */
  noticePad(column: string): void;
  /** The settings that the pipeline pins. Call it once all the files have been read. */
  pinned(): TokenizerSettings;
  /** tokenizer.json as its config amends it. */
  json(): string;
}

function parsed(text: string | undefined, name: string, path: string): object {
  try {
    return { ...JSON.parse(text ?? '{}') } as object;
  } catch (error) {
    throw new DataError(
      `The ${name} of ${path} is not JSON (${reasonOf(error)}). Write it again with the tokenizer's save_pretrained.`,
    );
  }
}

function usualTokens({ added_tokens: added = [] }: TokenizerJson): Record<string, string> {
  return Object.fromEntries(
    Object.entries(USUAL_TOKENS).flatMap(([name, usual]) => {
      const token = added.find(({ content, special }) => special && usual.test(content));
      return token ? [[name, token.content]] : [];
    }),
  );
}

/** True for byte-level BPE, unless an added token or the normalizer could reach across a space. */
function encodesWordsIndependently(file: TokenizerJson): boolean {
  const { model, normalizer, added_tokens: added = [] } = file;
  const preTokenizers = stagesOf(file.pre_tokenizer);
  return (
    model?.type === 'BPE' &&
    !model.dropout &&
    (normalizer?.normalizers ?? (normalizer ? [normalizer] : [])).every(
      ({ type }) => type === 'NFC',
    ) &&
    preTokenizers.at(-1)?.type === 'ByteLevel' &&
    preTokenizers.every(({ type }) => ['Split', 'Digits', 'ByteLevel'].includes(type)) &&
    !added.some(({ content }) => /[A-Za-z.,]( |$)/.test(content))
  );
}

export async function loadTokenizer(given: TokenizerSettings, job: Job): Promise<LoadedTokenizer> {
  const files = await TokenizerFiles.find(given, job);
  const readJson = async <Content>(name: string): Promise<Content> =>
    parsed(await files.read(name), name, given.path) as Content;
  const notATokenizer = (error: unknown): DataError =>
    new DataError(
      `${given.path} is no tokenizer.json (${reasonOf(error)}). Write one with the tokenizer's save_pretrained.`,
    );
  const text = await files.readMain();
  let file: TokenizerJson;
  try {
    file = { ...JSON.parse(text) } as TokenizerJson;
  } catch (error) {
    throw notATokenizer(error);
  }
  const config = await readJson<TokenizerConfig>(CONFIG);
  // A pipeline that pins tokenizer.json alone got its ids from that file alone, and keeps them.
  const followsConfig = given.sha256 === undefined || given.checksums !== undefined;
  const modelType = async (): Promise<string | undefined> =>
    (await readJson<{ model_type?: string }>('config.json')).model_type;
  const isAmended = followsConfig && (await applyConfig(file, config, modelType));
  const json = (): string => (isAmended ? JSON.stringify(file) : text);

  const library = createRequire(import.meta.url)('tokenizers') as { Tokenizer: typeof Tokenizer };
  let tokenizer: Tokenizer;
  try {
    tokenizer = library.Tokenizer.fromString(json());
  } catch (error) {
    throw notATokenizer(error);
  }
  // tokenizer.json may enable both, and its truncation would lose tokens without counting them.
  tokenizer.disableTruncation();
  tokenizer.disablePadding();

  const idOf = (token?: string): number | undefined =>
    token === undefined ? undefined : (tokenizer.tokenToId(token) ?? undefined);
  const usual = usualTokens(file);
  const { pad_token: pad, eos_token: end } = { ...usual, ...namedTokens(config) };
  const ownPadId = file.padding?.pad_id ?? idOf(pad);

  async function specialTokens(): Promise<Record<string, string>> {
    const older = config.added_tokens_decoder
      ? {}
      : await readJson<TokenizerConfig>('special_tokens_map.json');
    // A token that the config sets to null is absent, whatever the vocabulary suggests.
    return namedTokens({ ...usual, ...config, ...older });
  }

  return {
    tokenizer,
    files,
    config,
    addedTokens: new Set(file.added_tokens?.map(({ content }) => content)),
    encodesWordsIndependently: encodesWordsIndependently(file),
    padId: ownPadId ?? idOf(end),
    specialTokens,
    async endId() {
      const id = idOf((await specialTokens()).eos_token);
      if (id !== undefined) return id;
      throw new DataError(
        `${given.path} has no end-of-text token. Name one as eos_token in its ${CONFIG}, or choose another tokenizer.`,
      );
    },
    noticePad(column) {
      if (ownPadId === undefined)
        job.notice({
          text: `${given.path} has no pad token, so ${quoted(column)} is padded with ${end ?? '0'}. Tell padding by the mask.`,
          column,
        });
    },
    json,
    pinned: () => ({ ...files.pinned, ...(!followsConfig && { checksums: undefined }) }),
  };
}

// transformers does not use tokenizer.json as it stands. It amends it by tokenizer_config.json, and
// by the rules of the tokenizer's class. The same is done here, so that the ids are the same.

interface AddedToken {
  id: number;
  content: string;
  special: boolean;
  normalized: boolean;
  single_word: boolean;
  lstrip: boolean;
  rstrip: boolean;
}

/** A normalizer or a pre-tokenizer. */
interface Stage {
  type: string;
  pretokenizers?: Stage[];
  normalizers?: Stage[];
  [option: string]: unknown;
}

export interface TokenizerJson {
  padding?: { pad_id: number } | null;
  added_tokens?: AddedToken[];
  model?: Stage;
  normalizer?: Stage | null;
  pre_tokenizer?: Stage | null;
}

export interface TokenizerConfig {
  tokenizer_class?: string | null;
  do_lower_case?: boolean;
  strip_accents?: boolean | null;
  tokenize_chinese_chars?: boolean;
  add_prefix_space?: boolean | null;
  legacy?: boolean | null;
  added_tokens_decoder?: Record<string, Partial<AddedToken> & { content: string }>;
  chat_template?: string | { name: string; template: string }[] | null;
  /** The special tokens, such as `eos_token`, each as text or as an added token. */
  [key: string]: unknown;
}

/** These classes take the rules of tokenizer.json as they stand. */
const PLAIN_CLASSES = ['PreTrainedTokenizer', 'TokenizersBackend'];
/** Other models that name the class of Llama or GPT-2, such as Phi, keep their own rules. */
const REBUILT_MODELS = [undefined, 'llama', 'gpt2'];

function contentOf(token: unknown): string | undefined {
  const content = (token as { content?: unknown } | null)?.content ?? token;
  return typeof content === 'string' ? content : undefined;
}

/** The special tokens that have a name, such as `eos_token`. */
export function namedTokens(config: TokenizerConfig): Record<string, string> {
  const named = Object.entries(config).filter(([key]) => key.endsWith('_token'));
  return Object.fromEntries(
    named.flatMap(([key, token]) => (contentOf(token) ? [[key, contentOf(token)!]] : [])),
  );
}

function withAddedTokens(file: TokenizerJson, config: TokenizerConfig): AddedToken[] {
  const tokens = new Map(file.added_tokens?.map((token) => [token.content, token]));
  const plain = { special: false, single_word: false, lstrip: false, rstrip: false };
  for (const [id, token] of Object.entries(config.added_tokens_decoder ?? {})) {
    const known = tokens.get(token.content) ?? { id: Number(id), ...plain };
    tokens.set(token.content, { normalized: !token.special, ...known, ...token });
  }
  const extras = [config.additional_special_tokens, config.extra_special_tokens].flatMap((own) =>
    Object.values((own ?? []) as unknown[]).flatMap((token) => contentOf(token) ?? []),
  );
  // The library gives an added token its id, from the vocabulary or else after it.
  for (const content of [...Object.values(namedTokens(config)), ...extras])
    if (!tokens.has(content))
      tokens.set(content, { id: 0, content, ...plain, special: true, normalized: false });
  return [...tokens.values()];
}

export function stagesOf(stage: Stage | null | undefined): Stage[] {
  return stage?.pretokenizers ?? (stage ? [stage] : []);
}

/** `modelType` reads config.json, and is called only where the result depends on it. */
async function amendRules(
  file: TokenizerJson,
  config: TokenizerConfig,
  modelType: () => Promise<string | undefined>,
): Promise<void> {
  const family = config.tokenizer_class?.replace(/Fast$/, '');
  if (PLAIN_CLASSES.includes(family!)) return;
  const { normalizer } = file;
  if (normalizer?.type === 'BertNormalizer') {
    normalizer.lowercase = config.do_lower_case ?? (family ? true : normalizer.lowercase);
    normalizer.handle_chinese_chars =
      config.tokenize_chinese_chars ?? normalizer.handle_chinese_chars;
    if (config.strip_accents !== undefined) normalizer.strip_accents = config.strip_accents;
  }
  const stages = stagesOf(file.pre_tokenizer);
  const byteLevel = stages.find(({ type }) => type === 'ByteLevel');
  const metaspace = stages.find(({ type }) => type === 'Metaspace');
  const isRebuilt = async (): Promise<boolean> => REBUILT_MODELS.includes(await modelType());
  const prefixSpace = config.add_prefix_space;
  if (family === 'LlamaTokenizer') {
    if (byteLevel || !(await isRebuilt())) return;
    const scheme = prefixSpace === false ? 'never' : config.legacy ? 'always' : 'first';
    file.normalizer = null;
    file.pre_tokenizer = {
      type: 'Metaspace',
      replacement: '▁',
      prepend_scheme: scheme,
      split: false,
    };
    return;
  }
  if (byteLevel && typeof prefixSpace === 'boolean') byteLevel.add_prefix_space = prefixSpace;
  if (metaspace && prefixSpace === false && family !== 'T5Tokenizer') {
    delete metaspace.add_prefix_space;
    metaspace.prepend_scheme = 'never';
  }
  if (family === 'GPT2Tokenizer' && byteLevel && stages.length > 1 && (await isRebuilt()))
    file.pre_tokenizer = { ...byteLevel, use_regex: true };
}

/** Changes `file`, and returns whether that made a difference. */
export async function applyConfig(
  file: TokenizerJson,
  config: TokenizerConfig,
  modelType: () => Promise<string | undefined>,
): Promise<boolean> {
  const rules = (): string =>
    JSON.stringify([file.normalizer, file.pre_tokenizer, file.added_tokens ?? []], (_, value) =>
      value?.constructor === Object
        ? Object.entries(value as object).toSorted(([a], [b]) => (a < b ? -1 : 1))
        : value,
    );
  const before = rules();
  file.added_tokens = withAddedTokens(file, config);
  await amendRules(file, config, modelType);
  return rules() !== before;
}

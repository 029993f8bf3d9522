// Text with no label, for a language model.
import { HemlineError } from '../../base/errors.js';
import { loadTokenizer } from '../../steps/tokens/load-tokenizer.js';
import { cleaned } from '../labelled-text.js';
import { findLabel } from '../labels.js';
import { mention, type Context, type Offer } from '../offer.js';
import { isAside, mainTextOf } from '../prose.js';
import type { Sample } from '../sample.js';
import { STOCK_TOKENIZERS } from '../tokenizers.js';

const LENGTH = 1024;

/** BERT's has none, and closes each text by itself. One that cannot be read is for the job to report. */
async function hasEndToken({ tokenizer, job }: Context): Promise<boolean> {
  if (tokenizer === undefined) return true;
  try {
    const loaded = await loadTokenizer({ path: tokenizer }, job.trial());
    return (await loaded.specialTokens()).eos_token !== undefined;
  } catch (error) {
    if (error instanceof HemlineError) return true;
    throw error;
  }
}

export async function documents(sample: Sample, context: Context): Promise<Offer[]> {
  const text = mainTextOf(sample);
  if (!text || isAside(sample, text)) return [];
  const { tokenizer = STOCK_TOKENIZERS.documents } = context;
  const isLabelled = findLabel(sample, [text]) !== undefined;
  if (isLabelled && text.words < 100) return [];
  const eos = (await hasEndToken(context)) ? { eos: true } : {};
  const steps = [
    { select: [text.name] },
    { tokenize: { path: tokenizer, column: text.name, ...eos } },
  ];
  const evidence = `${mention(text)} is running text${isLabelled ? '' : ', with no label'}.`;
  const common = { keeps: [text], shares: { examples: sample.totalRows }, tokenizer };
  const joined: Offer = {
    ...common,
    title: 'Pre-train on the text',
    reason: `${evidence} Its token ids are joined end to end within each split, and cut into rows of ${LENGTH}.`,
    steps: [...steps, { concat: { column: text.name, length: LENGTH } }],
    settings: { strategy: 'pad' },
  };
  const apart = {
    ...common,
    title: 'Token ids for each text',
    reason: `${evidence} Each row stays one example.`,
    steps,
  };
  return [joined, apart, ...cleaned(sample, joined, [text])];
}

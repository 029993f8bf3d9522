// Two texts and a label, as in entailment or similarity.
import { cleaned, labelling } from '../labelled-text.js';
import { findLabel } from '../labels.js';
import { mention, type Context, type Offer } from '../offer.js';
import { isAside, proseOf } from '../prose.js';
import type { Sample } from '../sample.js';
import { STOCK_TOKENIZERS } from '../tokenizers.js';

export function pairs(sample: Sample, { tokenizer = STOCK_TOKENIZERS.encoder }: Context): Offer[] {
  // A parse of a sentence, which some corpora keep beside it, starts with a bracket.
  const texts = proseOf(sample).filter(
    (own) => own.matching(/^\(/) < 0.9 && own.distinct * 20 > sample.rows,
  );
  const [a, b] = texts;
  const label = a && b && findLabel(sample, [a, b]);
  if (!label) return [];
  const { steps, shares } = labelling(sample, a, label);
  const offer: Offer = {
    title: `${label.kind === 'score' ? 'Score' : 'Classify'} pairs of texts`,
    reason: `Each row has two texts, ${mention(a, b)}, and ${label.evidence}. Each example has the ids of both, and token_type_ids to tell them apart.`,
    steps: [
      ...steps,
      { tokenize: { path: tokenizer, pair: [a.name, b.name] } },
      { select: ['input_ids', 'token_type_ids', label.name] },
    ],
    keeps: label.columns,
    shares,
    tokenizer,
    isDoubtful:
      isAside(sample, a) && isAside(sample, b) && !label.columns[0]!.isNamed(/label|duplicate/),
  };
  return [offer, ...cleaned(sample, offer, [a, b], label)];
}

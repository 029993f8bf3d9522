// A text, with one label or several.
import { cleaned, labelling } from '../labelled-text.js';
import { findLabel, type Label } from '../labels.js';
import { mention, term, type Context, type Offer } from '../offer.js';
import { isAside, mainTextOf } from '../prose.js';
import type { Sample } from '../sample.js';
import type { SampledColumn } from '../sampled-column.js';
import { STOCK_TOKENIZERS } from '../tokenizers.js';

const VERBS = { class: 'Classify', several: 'Give several labels to', score: 'Score' };

export function classification(sample: Sample, context: Context): Offer[] {
  const text = mainTextOf(sample);
  const label = text && findLabel(sample, [text]);
  return label ? classifying(sample, context, text, label) : [];
}

/** With a tokenizer, with ids of its own, and after cleaning. */
export function classifying(
  sample: Sample,
  context: Context,
  text: SampledColumn,
  label: Label,
): Offer[] {
  const { tokenizer = STOCK_TOKENIZERS.encoder } = context;
  const { name } = text;
  const { steps, shares } = labelling(sample, text, label);
  const select = { select: [name, label.name] };
  const title = `${VERBS[label.kind]} each text`;
  const evidence = `${mention(text)} has about ${Math.round(text.words)} words in each row, and ${label.evidence}.`;
  const common = { keeps: [text, ...label.columns], shares, isDoubtful: isAside(sample, text) };
  const hasSpaces = text.matching(/\S \S/) > 0.5;
  const spaced = String.raw`replace(lower(${term(text)}), "([.,;:!?()])", " \1 ")`;
  const offers: Offer[] = [
    {
      ...common,
      title: `${title}, with a tokenizer`,
      reason: `${evidence} Each example has its token ids and its label.`,
      steps: [...steps, { tokenize: { path: tokenizer, column: name } }, select],
      tokenizer,
    },
    {
      ...common,
      title: `${title}, with an id for each ${hasSpaces ? 'word' : 'character'}`,
      reason: `${evidence} The ids come from the training split, so no tokenizer is needed.`,
      steps: [
        ...steps,
        ...(hasSpaces ? [{ derive: { [name]: spaced } }, { separate: name }] : [{ chars: name }]),
        { vocab: name },
        select,
      ],
    },
  ];
  if (!context.tokenizer) offers.reverse();
  return [...offers, ...cleaned(sample, offers[0]!, [text], label)];
}

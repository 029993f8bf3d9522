// The same text in two languages.
import { findLabel } from '../labels.js';
import { mention, namesOf, type Context, type Offer } from '../offer.js';
import { proseOf } from '../prose.js';
import { scalarsOf, type Sample } from '../sample.js';
import { wordsIn, type SampledColumn } from '../sampled-column.js';
import { correlation, shareOf } from '../statistics.js';
import { STOCK_TOKENIZERS } from '../tokenizers.js';

const LANGUAGE_NAME = /^(?!id$)([a-z]{2}([-_][a-z]{2,4})?|src|tgt|trg)$/;

function lowerWords({ texts }: SampledColumn): string[] {
  return texts.flatMap((text) => wordsIn(text.toLowerCase()));
}

/** Translations are long and short together, and have few words in common. */
function areTranslations(a: SampledColumn, b: SampledColumn): boolean {
  const known = new Set(lowerWords(a));
  return (
    correlation(a.lengths, b.lengths) > 0.6 &&
    shareOf(lowerWords(b), (word) => known.has(word)) < 0.3
  );
}

export function translation(
  sample: Sample,
  { tokenizer = STOCK_TOKENIZERS.multilingual }: Context,
): Offer[] {
  const isParallel = sample.config.format === 'parallel';
  const sides = isParallel ? scalarsOf(sample) : proseOf(sample).slice(0, 2);
  if (sides.length < 2) return [];
  const areNamed = sides.every((own) => own.isNamed(LANGUAGE_NAME)) && !findLabel(sample, sides);
  if (!isParallel && !areNamed && !areTranslations(sides[0]!, sides[1]!)) return [];
  return [
    {
      title: `Translate between ${mention(...sides)}`,
      reason: `${isParallel ? 'The files lie line beside line' : `${mention(...sides)} seem to say the same in two languages`}. Each side gets its own ids.`,
      steps: [
        { select: namesOf(sides) },
        ...sides.map(({ name }) => ({ tokenize: { path: tokenizer, column: name } })),
      ],
      keeps: sides,
      settings: sides.length === 2 ? { strategy: 'pack', group: [] } : {},
      shares: { examples: sample.totalRows },
      tokenizer,
      isFinal: isParallel,
    },
  ];
}

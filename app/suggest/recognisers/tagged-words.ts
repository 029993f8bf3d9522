// Sentences as lists of words, with a tag for each word.
import { classIds, isCategory } from '../labels.js';
import { mention, namesOf, type Context, type Offer } from '../offer.js';
import type { Sample } from '../sample.js';
import { best, shareOf } from '../statistics.js';
import { STOCK_TOKENIZERS } from '../tokenizers.js';

const MOST_TAGS = 500;

export function taggedWords(sample: Sample, context: Context): Offer[] {
  const lists = sample.columns.filter(({ rank }) => rank === 1);
  const candidates = lists.filter((own) => own.isString && own.words < 2.5);
  const words =
    candidates.find((own) => own.isNamed(/^(tokens|words)$/)) ??
    best(candidates, ({ distinct }) => distinct);
  if (!words) return [];
  const { lengths } = words;
  const aligned = lists.filter(
    (own) =>
      own !== words &&
      (own.isString || own.isInteger) &&
      shareOf(own.lengths, (length, row) => length === lengths[row]) > 0.9,
  );
  const named = aligned.filter((own) => own.isNamed(/tag|label|ner/));
  const tags =
    named.length > 0
      ? named
      : aligned.filter(
          (own) => isCategory(own) && own.distinct <= Math.min(MOST_TAGS, words.distinct),
        );
  if (tags.length === 0) return [];

  const { tokenizer = STOCK_TOKENIZERS.cased } = context;
  const select = { select: namesOf([words, ...tags]) };
  const tagIds = tags.filter(({ isString }) => isString).map((own) => classIds(sample, own));
  const evidence = `${mention(...tags)} ${tags.length > 1 ? 'have' : 'has'} one tag for each item of ${mention(words)}.`;
  const common = { keeps: [words, ...tags], shares: { examples: sample.totalRows }, isFinal: true };
  const offers: Offer[] = [
    {
      ...common,
      title: 'Tag each word, with a tokenizer',
      reason: `${evidence} The first token of each word keeps its tag, and the others get -100.`,
      steps: [select, ...tagIds, { tokenize: { path: tokenizer, column: words.name } }],
      tokenizer,
    },
    {
      ...common,
      title: 'Tag each word, with an id for each word',
      reason: `${evidence} The words and the tags get ids from the training split.`,
      steps: [
        select,
        ...[words, ...tags].filter(({ isString }) => isString).map(({ name }) => ({ vocab: name })),
      ],
    },
  ];
  return context.tokenizer ? offers : offers.toReversed();
}

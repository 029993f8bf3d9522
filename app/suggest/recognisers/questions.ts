// Questions whose answers are spans of a passage, flat or nested as in SQuAD.
import { isWithin } from '../../columns/names.js';
import type { Cell } from '../../values/cell.js';
import { mention, type Context, type Offer } from '../offer.js';
import { isProse } from '../prose.js';
import type { Sample } from '../sample.js';
import type { SampledColumn } from '../sampled-column.js';
import { best, shareOf } from '../statistics.js';
import { STOCK_TOKENIZERS } from '../tokenizers.js';

const WINDOW = { length: 384, overlap: 128 };
const MOST_CHECKED = 40;

/** The place of each value in its nested lists, from its row inward. */
function placesIn(cell: Cell): number[][] {
  if (!Array.isArray(cell)) return cell === null ? [] : [[]];
  return cell
    .slice(0, MOST_CHECKED)
    .flatMap((item, at) => placesIn(item).map((rest) => [at, ...rest]));
}

function cellAt({ cells, rank }: SampledColumn, place: readonly number[]): Cell | undefined {
  return place
    .slice(0, rank + 1)
    .reduce<Cell | undefined>((cell, at) => (cell as Cell[] | null)?.[at], cells as Cell[]);
}

/** A passage, an answer, and the offset at which the one holds the other. */
function findSpans({ columns }: Sample): [SampledColumn, SampledColumn, SampledColumn][] {
  const passages = columns.filter(isProse);
  return columns
    .filter(({ isInteger }) => isInteger && passages.length > 1)
    .flatMap((start) => {
      const places = placesIn(start.cells as Cell[]).slice(0, MOST_CHECKED);
      const answers = columns.filter(({ isString, rank }) => isString && rank === start.rank);
      return passages.flatMap((passage) =>
        answers
          .filter((answer) => {
            const isThere = (place: number[]): boolean => {
              const [whole, part] = [cellAt(passage, place), cellAt(answer, place)];
              if (typeof whole !== 'string' || typeof part !== 'string' || part === '')
                return false;
              return Array.from(whole)
                .slice(Number(cellAt(start, place)))
                .join('')
                .startsWith(part);
            };
            return (
              answer !== passage && passage.rank <= start.rank && shareOf(places, isThere) > 0.5
            );
          })
          .map((answer): [SampledColumn, SampledColumn, SampledColumn] => [passage, answer, start]),
      );
    });
}

/** For each level of lists around `column`, the outermost struct that holds them. */
function levelsOf({ columns }: Sample, { name, rank }: SampledColumn): string[] {
  const prefixes = name.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/'));
  return Array.from({ length: rank }, (_, level) =>
    prefixes.find((prefix) =>
      columns.every((own) => !isWithin(own.name, prefix) || own.rank > level),
    )!,
  );
}

export function questions(
  sample: Sample,
  { tokenizer = STOCK_TOKENIZERS.encoder }: Context,
): Offer[] {
  const [passage, answer, start] = best(findSpans(sample), ([, own]) => own.values.length) ?? [];
  if (!passage || !answer || !start) return [];
  const question = best(
    sample.columns.filter(
      (own) =>
        isProse(own) &&
        own !== passage &&
        own !== answer &&
        own.rank >= passage.rank &&
        own.rank <= answer.rank,
    ),
    (own) =>
      own.matching(/[?？]\s*$/) * 2 +
      Number(own.isNamed(/question|query/)) +
      own.rank +
      own.distinct / own.values.length,
  );
  if (!question) return [];
  const isShared = question.rank === 0 && passage.distinct < sample.rows;
  const examples = isShared
    ? Math.round((sample.totalRows * passage.distinct) / sample.rows)
    : sample.totalRows;
  return [
    {
      title: 'Find the answer to each question in its passage',
      reason: `${mention(answer)} is the part of ${mention(passage)} that starts at ${mention(start)}. Each example is a question with a window of its passage, and the positions of the answer. No passage is in two splits.`,
      steps: [
        ...levelsOf(sample, question).map((level) => ({ explode: level })),
        {
          tokenize: {
            path: tokenizer,
            pair: [question.name, passage.name],
            ...WINDOW,
            answer: { text: answer.name, start: start.name },
          },
        },
        { select: ['input_ids', 'token_type_ids', 'start_positions', 'end_positions'] },
      ],
      shares: { examples, keepTogether: isShared ? passage.name : undefined },
      tokenizer,
      isFinal: true,
    },
  ];
}

// A task and its answer, in columns of text.
import { LABEL_NAME, findLabel } from '../labels.js';
import { freeName, mention, type Context, type Offer } from '../offer.js';
import { isAside, isProse, proseOf } from '../prose.js';
import { scalarsOf, type Sample } from '../sample.js';
import type { SampledColumn } from '../sampled-column.js';
import { STOCK_TOKENIZERS } from '../tokenizers.js';
import { CHAT_COLUMNS } from './chats.js';

const ANSWER_NAME =
  /(^|_)(output|response|completion|answer|solution|summary|highlights|reply|target)(.?text)?$/;
const PROMPT_NAME = /^(instruction|prompt|question|query|task|problem|input|context)$/;
const SYSTEM_NAME = /^system(.?(prompt|message))?$/;

export function instructions(
  sample: Sample,
  { tokenizer = STOCK_TOKENIZERS.chat }: Context,
): Offer[] {
  const strings = scalarsOf(sample).filter(({ isString }) => isString);
  const system = strings.find((own) => own.isNamed(SYSTEM_NAME));
  const named = strings.find(
    (own) => own.isNamed(ANSWER_NAME) && (isProse(own) || own.distinct * 2 > sample.rows),
  );
  const answer = named ?? proseOf(sample).at(-1);
  // A text that comes after the answer, such as its tests or its explanation, would give it away.
  const isInput = (column: SampledColumn): boolean =>
    column.isNamed(PROMPT_NAME) ||
    (isProse(column) && (!hasPrompt || strings.indexOf(column) < strings.indexOf(answer!)));
  const hasPrompt = strings.some((own) => own !== answer && own.isNamed(PROMPT_NAME));
  const parts = strings.filter((own) => answer && own !== answer && own !== system && isInput(own));
  if (!answer || !parts.some(isProse)) return [];
  const prompt = parts.length > 1 ? freeName(sample, 'prompt') : parts[0]!.name;
  const text = parts.map(({ name }) => `{${name}}`).join('\n\n');
  const label = findLabel(sample, [...parts, answer])?.columns[0];
  const isTold = named && hasPrompt && !label?.isNamed(/^labels?$/);
  return [
    {
      title: `Fine-tune to answer with ${mention(answer)}`,
      reason: `${mention(...parts)} ${parts.length > 1 ? 'make' : 'makes'} the prompt, and ${mention(answer)} is the answer. Only the answer is trained on, and the examples are packed to the length of the longest.`,
      steps: [
        ...(parts.length > 1
          ? [
              { template: { into: prompt, text, null: '' } },
              // A part that is empty leaves no blank lines behind.
              ...(parts.some((own) => own.hasNulls || own.counts.has(''))
                ? [{ derive: { [prompt]: String.raw`replace(${prompt}, "^\s+|\s+$", "")` } }]
                : []),
            ]
          : []),
        {
          chat: {
            path: tokenizer,
            prompt,
            completion: answer.name,
            ...(system && { system: system.name }),
          },
        },
        CHAT_COLUMNS,
      ],
      settings: { strategy: 'pack' },
      shares: { examples: sample.totalRows },
      tokenizer,
      isDoubtful:
        !isTold &&
        (label !== undefined ||
          (answer.isNamed(LABEL_NAME) && !named) ||
          parts.every((own) => isAside(sample, own))),
    },
  ];
}

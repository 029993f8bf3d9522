// A chosen and a rejected answer to one prompt.
import type { StepItem } from '../../config/step-item.js';
import { conversationsOf, type Conversations } from '../conversations.js';
import { mention, type Context, type Offer } from '../offer.js';
import { proseOf } from '../prose.js';
import { scalarsOf, type Sample } from '../sample.js';
import type { SampledColumn } from '../sampled-column.js';
import { shareOf } from '../statistics.js';
import { STOCK_TOKENIZERS } from '../tokenizers.js';

const SIDES = ['chosen', 'rejected'] as const;
const SIDE_NAMES = [/chosen|preferred|accepted|winner/i, /rejected|dispreferred|loser/i];

type Side = Pick<Conversations, 'name' | 'roles' | 'content'> & { steps?: StepItem[] };

function openingOf(column: SampledColumn | undefined, row: number): unknown {
  const cell = column?.cells[row];
  return Array.isArray(cell) ? cell[0] : typeof cell === 'string' ? cell.slice(0, 30) : undefined;
}

/** Whether both sides start with the same prompt, and so hold it themselves. */
function startAlike(sample: Sample, [a, b]: readonly (SampledColumn | undefined)[]): boolean {
  return shareOf(sample.fileOfRow, (_, row) => a && openingOf(a, row) === openingOf(b, row)) > 0.9;
}

export function preferences(
  sample: Sample,
  { tokenizer: path = STOCK_TOKENIZERS.chat }: Context,
): Offer[] {
  const chats = conversationsOf(sample);
  const texts = scalarsOf(sample)
    .filter((own) => own.isString && !chats.some(({ column }) => column === own))
    .toSorted((a, b) => b.words - a.words);
  const all: Side[] = [...chats, ...texts];
  const rejected = all.find(({ name }) => SIDE_NAMES[1]!.test(name));
  const chosen = all.find((own) => own !== rejected && SIDE_NAMES[0]!.test(own.name));
  const lastChats = chats.slice(-2);
  const areUnnamed =
    lastChats.length === 2 &&
    (chats.length > 2 ||
      startAlike(
        sample,
        lastChats.map(({ content }) => content),
      ));
  const sides = chosen && rejected ? [chosen, rejected] : areUnnamed ? lastChats : undefined;
  if (!sides) return [];

  const areChats = chats.some((own) => own === sides[0]);
  const holdPrompt =
    areChats && (!sides[0]!.content || sides[0]!.content.lengths.some((turns) => turns > 1));
  const others: Side[] = [...chats, ...proseOf(sample), ...texts].filter(
    (own) => !sides.includes(own) && !/^system/i.test(own.name),
  );
  const prompt = holdPrompt
    ? undefined
    : (others.find(({ name }) => /prompt|question|instruction|input/i.test(name)) ?? others[0]);
  const encode = ({ name, roles }: Side, at: number): StepItem[] => {
    const into = SIDES[at]!;
    if (prompt) return [{ chat: { path, prompt: prompt.name, completion: name, into, ...roles } }];
    if (areChats) return [{ chat: { path, messages: name, loss: 'last', into, ...roles } }];
    return [{ tokenize: { path, column: name } }, { rename: { [name]: `${into}_input_ids` } }];
  };
  return [
    {
      title: 'Pairs of a chosen and a rejected answer',
      reason: `${mention(...sides)} are two answers to ${prompt ? mention(prompt) : 'one prompt'}, of which the first is taken as the better. Each gets its own ids${prompt || areChats ? ', and labels on its answer alone' : ''}.`,
      steps: [
        ...[...sides, prompt].flatMap((own) => own?.steps ?? []),
        ...sides.flatMap(encode),
        {
          select: SIDES.flatMap((side) => [
            `${side}_input_ids`,
            ...(prompt || areChats ? [`${side}_labels`] : []),
          ]),
        },
      ],
      shares: { examples: sample.totalRows },
      tokenizer: path,
      isFinal: true,
    },
  ];
}

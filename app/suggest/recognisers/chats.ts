// A chat log: a conversation in each row, or a row for each turn.
import { clocksOf } from '../clock.js';
import { conversationsOf, rolesIn, rolesSetting, turnsText } from '../conversations.js';
import { Grouping } from '../grouping.js';
import { sequenceSteps } from '../moment.js';
import { freeName, mention, type Context, type Offer } from '../offer.js';
import { mainTextOf } from '../prose.js';
import { scalarsOf, type Sample } from '../sample.js';
import type { SampledColumn } from '../sampled-column.js';
import { shareOf } from '../statistics.js';
import { STOCK_TOKENIZERS } from '../tokenizers.js';

export const CHAT_COLUMNS = { select: ['input_ids', 'labels'] };
const VERDICT_NAME = /(^|_)(label|tag|good|desirable|correct)$/;
const TITLE = 'Fine-tune on the answers in these chats';
const RESULT =
  "The model's chat template gives the ids, only the assistant's turns are trained on, and the chats are packed to the length of the longest.";

function chatsInRows(sample: Sample, tokenizer: string): Offer | undefined {
  const [first, second] = conversationsOf(sample);
  if (!first) return undefined;
  const system = scalarsOf(sample).find(
    (own) => own.isString && own.isNamed(/^system(.?prompt)?$/),
  );
  const source = second
    ? { prompt: first.name, completion: second.name }
    : { messages: first.name };
  return {
    title: TITLE,
    reason: `${second ? `${mention(first)} holds conversations, and ${mention(second)} their answers` : `${mention(first)} holds conversations${turnsText(first)}`}. ${RESULT}`,
    steps: [
      ...first.steps,
      ...(second?.steps ?? []),
      {
        chat: {
          path: tokenizer,
          ...source,
          ...(system && { system: system.name }),
          ...first.roles,
        },
      },
      CHAT_COLUMNS,
    ],
    shares: { examples: sample.totalRows },
  };
}

/** The speakers take turns, which a column of two classes beside a text does not. */
function turnsInRows(sample: Sample, tokenizer: string): Offer | undefined {
  const text = mainTextOf(sample);
  const others = scalarsOf(sample).filter(
    (own) => own !== text && !own.hasGaps && own.distinct > 1,
  );
  const speaker = others.find(
    ({ isString, distinct, cells }) =>
      isString && distinct <= 4 && shareOf(cells, (cell, row) => cell !== cells[row - 1]) > 0.8,
  );
  if (!text || !speaker) return undefined;
  for (const key of others.filter((own) => own !== speaker)) {
    const grouping = new Grouping(sample, key.cells);
    const isKey = grouping.rowsEach >= 2 && grouping.isContiguous;
    const roles =
      isKey &&
      rolesIn(
        speaker,
        grouping.groups.map(([row]) => speaker.cells[row!]!),
      );
    if (!roles) continue;
    const messages = freeName(sample, 'messages');
    const clock = clocksOf(sample).find(({ columns }) => !columns.includes(key));
    return {
      title: TITLE,
      reason: `${mention(key)} repeats, and in its rows the values of ${mention(speaker)} take turns. ${RESULT}`,
      steps: [
        ...sequenceSteps(sample, [key.name], clock),
        { rename: { [speaker.name]: `${messages}/role`, [text.name]: `${messages}/content` } },
        { chat: { path: tokenizer, messages, ...rolesSetting(roles) } },
        CHAT_COLUMNS,
      ],
      shares: { examples: grouping.keyCount },
    };
  }
  return undefined;
}

/** Where each chat is marked as good or bad, plain fine-tuning would teach the bad answers too. */
function withVerdict(offer: Offer, verdict: SampledColumn): Offer {
  return {
    ...offer,
    title: 'Chats that are marked as good or bad',
    reason: `Each row has a conversation, and ${mention(verdict)} is true or false. Each example has its ids, labels on the last answer, and that verdict.`,
    steps: offer.steps.map((step) => {
      if (step === CHAT_COLUMNS) return { select: [...CHAT_COLUMNS.select, verdict.name] };
      const { chat } = step as { chat?: object };
      return chat ? { chat: { ...chat, loss: 'last' } } : step;
    }),
    keeps: [verdict],
  };
}

export function chats(sample: Sample, { tokenizer = STOCK_TOKENIZERS.chat }: Context): Offer[] {
  const inRows = chatsInRows(sample, tokenizer);
  const offer = inRows ?? turnsInRows(sample, tokenizer);
  if (!offer) return [];
  const verdict = scalarsOf(sample).find(
    (own) => own.info.dtype === 'bool' && own.distinct === 2 && own.isNamed(VERDICT_NAME),
  );
  const offers: Offer[] = [
    ...(inRows && verdict ? [withVerdict(inRows, verdict)] : []),
    { ...offer, settings: { strategy: 'pack' } },
  ];
  return offers.map((own) => ({ ...own, tokenizer, isFinal: true }));
}

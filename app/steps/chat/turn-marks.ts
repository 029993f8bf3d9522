// A model starts to write after the template's generation prompt, and stops at the token that ends
// its turn. Both are found by rendering small conversations, since a stock template marks neither.
import { messageOf, type Message } from './conversation.js';
import { FORMS, inForm } from './forms.js';
import { TemplateError } from './jinja/template.js';
import { objectOf, type Json } from './json.js';
import { isGarbled, withStandIns } from './stand-ins.js';

export interface Opener {
  /** What always comes before a turn of the assistant. */
  text: string;
  /** The rest of the generation prompt, such as `<think>`, in pieces. A turn may lack it. */
  prefill: string[];
  /** It ends every turn of the user or of a tool, whether or not the assistant is next. */
  endsOtherTurn: boolean;
}

export interface TurnMarks {
  openers: Opener[];
  /** The tokens at which the model stops. The first ends an ordinary turn. */
  stops: string[];
  /** The template ends a turn only by opening the next, so nothing ends the last one. */
  leavesLastTurnOpen: boolean;
}

export type RenderChat = (messages: Message[], addsGenerationPrompt: boolean) => string;

/** How special tokens are usually spelt. */
const MARKUP = /<[^<>\s]+>|\[\/?[A-Z_]+\]/;

export function anyOf(texts: Iterable<string>): string {
  return [...texts]
    .toSorted((a, b) => b.length - a.length)
    .map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join('|');
}

function commonStart(first: readonly string[], ...others: (readonly string[])[]): string[] {
  const end = first.findIndex((piece, at) => others.some((own) => own[at] !== piece));
  return first.slice(0, end < 0 ? undefined : end);
}

const turn = (role: string, more: Record<string, Json> = {}): Json =>
  objectOf({ role, content: 'text', ...more });

function toolCall(): Json {
  const call = { id: 'call12345', type: 'function', function: objectOf({ name: 'look' }) };
  return turn('assistant', { content: '', tool_calls: [objectOf(call)] });
}

/** Renders the first turns of one conversation, and gives the template's own text between them. */
class Probe {
  readonly #render: (turns: number, addsGenerationPrompt: boolean) => string;
  readonly #words: string[];
  readonly #piece: RegExp;

  /** It throws a TemplateError if the template takes the conversation in no form. */
  constructor(turns: Json[], render: RenderChat, piece: RegExp) {
    const { messages, standIns } = withStandIns(turns.map((own, at) => messageOf(own, at + 1)));
    this.#words = standIns.filter(({ part }) => part !== 'reasoning').map(({ word }) => word);
    this.#piece = piece;
    let failure: TemplateError | undefined;
    const form = FORMS.find((own) => {
      try {
        const text = render(inForm(messages, own), false);
        return this.#words.every((word) => text.includes(word)) && !isGarbled(text);
      } catch (error) {
        if (!(error instanceof TemplateError)) throw error;
        failure ??= error;
        return false;
      }
    });
    if (!form) throw failure ?? new TemplateError('it does not print every message');
    this.#render = (count, prompts) => render(inForm(messages.slice(0, count), form), prompts);
  }

  /** The pieces after a turn's text, up to the next turn's, when the first `turns` are rendered. */
  after(index: number, turns: number, addsGenerationPrompt = false): string[] {
    const text = this.#render(turns, addsGenerationPrompt).split(this.#words[index]!).at(-1)!;
    return text.split(/qzj\d/)[0]!.match(this.#piece) ?? [];
  }
}

/**
 * `gaps` are what the template puts between the turn at `index` and an answer to it. `endsAnswers`
 * tells the special tokens that also follow an answer.
 */
function openerAfter(
  probe: Probe,
  index: number,
  gaps: string[][],
  endsAnswers: (piece: string) => boolean,
): Opener {
  const prompt = probe.after(index, index + 1, true);
  const end = commonStart(prompt, ...gaps).length;
  const closing = commonStart(probe.after(index, index + 1), prompt).length;
  // Some templates open the assistant's turn as they close the one before, and add no more later.
  const endsOtherTurn = !prompt.slice(closing, end).join('').trim();
  const start = endsOtherTurn ? Number(endsAnswers(prompt[0]!)) : closing;
  const text = prompt.slice(start, end).join('').trimStart();
  if (!text) throw new TemplateError("nothing in its text marks the start of the assistant's turn");
  return { text, prefill: prompt.slice(end), endsOtherTurn };
}

function optional<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}

/** It throws a TemplateError, with the reason, where the template shows no clear marks. */
export function findTurnMarks(render: RenderChat, addedTokens: ReadonlySet<string>): TurnMarks {
  const tokens = [...addedTokens].filter((token) => /[^\w\s]/.test(token));
  const special = [anyOf(tokens), MARKUP.source].filter(Boolean).join('|');
  const [piece, whole] = [new RegExp(`${special}|\\w+|[^]`, 'g'), new RegExp(`^(?:${special})$`)];
  const isSpecial = (own: string): boolean => whole.test(own);
  const probeOf = (...turns: Json[]): Probe => new Probe(turns, render, piece);
  const [user, assistant] = [() => turn('user'), () => turn('assistant')];

  const plain = probeOf(user(), assistant(), user(), assistant());
  const thinking = optional(() =>
    probeOf(user(), turn('assistant', { reasoning_content: 'text' })).after(0, 2),
  );
  const gaps = [plain.after(0, 4), plain.after(2, 4), ...(thinking ? [thinking] : [])];
  const between = plain.after(1, 4);
  const endsAnswers = (own: string): boolean => isSpecial(own) && between.includes(own);
  const opener = openerAfter(plain, 2, gaps, endsAnswers);

  /** What follows the last turn, less a generation prompt that the template adds unasked. */
  const ending = (probe: Probe, index: number): string[] =>
    probe
      .after(index, index + 1)
      .join('')
      .split(opener.text)[0]!
      .match(piece) ?? [];
  /** Where the text after a turn differs by whether another follows, each has its own stop. */
  const stopsOf = (middle: string[], last: string[], closesTurns: boolean): string[] => {
    const shared = commonStart(middle, last);
    const closing = closesTurns ? shared.findLast(isSpecial) : undefined;
    if (closing) return [closing];
    return [middle, last].flatMap((own) => own.slice(shared.length).find(isSpecial) ?? []);
  };
  const last = ending(plain, 3);
  const leavesLastTurnOpen = !plain.after(3, 4).some(isSpecial);
  const stops = stopsOf(between, last, true);
  if (!between.includes(stops[0]!))
    throw new TemplateError("no special token ends the assistant's turn");

  const marks = { openers: [opener], stops, leavesLastTurnOpen };
  const result = turn('tool', { name: 'look', tool_call_id: 'call12345' });
  const tools = optional(() => probeOf(user(), toolCall(), result, assistant(), user()));
  optional(() => {
    if (!tools) return;
    const [toResult, atEnd] = [tools.after(1, 3), ending(tools, 1)];
    const closesCalls = !leavesLastTurnOpen && commonStart(atEnd, toResult).length === atEnd.length;
    if (!toResult.some((own) => stops.includes(own)))
      stops.push(...stopsOf(toResult, atEnd, closesCalls).filter((own) => !stops.includes(own)));
    const toAnswer = [tools.after(2, 4), tools.after(2, 5)];
    if (!toAnswer.every((own) => own.join('').includes(opener.text)))
      marks.openers.push(openerAfter(tools, 2, toAnswer, endsAnswers));
  });
  return marks;
}

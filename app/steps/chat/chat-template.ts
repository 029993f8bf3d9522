// Renders conversations, and says which characters the assistant writes. Each shape of conversation is
// first rendered with stand-ins, which prove that the turns are found where they really are.
import type { Span } from '../tokens/answers.js';
import { BadChat, isAssistant, textIn, type Conversation, type Message } from './conversation.js';
import { FORMS, inForm, type Form } from './forms.js';
import { TemplateError, type Render } from './jinja/template.js';
import { mapStrings, someString, type Json } from './json.js';
import { isGarbled, shapeOf, withStandIns, type StandIn } from './stand-ins.js';
import { findTurnMarks, type TurnMarks } from './turn-marks.js';
import { TurnFinder } from './turn-spans.js';

/** What a row can show that its user should hear of. These are the ledger's words. */
export type Remark =
  | 'with-reasoning-left-out'
  | 'with-text-left-out'
  | 'with-tools-left-out'
  | 'with-arguments-converted'
  | 'with-special-tokens-in-text';

export interface Rendered {
  text: string;
  /** One for each message of the assistant. There are none if the turns were not asked for. */
  turns: Span[];
  remarks: Remark[];
}

interface Proven {
  form: Form;
  remarks: Remark[];
}

const MOST_KNOWN_SHAPES = 4096;
const UNSURE =
  'the template renders these turns in a way in which Hemline cannot tell for sure what the assistant writes. Correct the row, or name another template.';

/** The start of a message's reasoning, which has its own key or stands between think tags. */
function reasoningOf(message: Message): string | undefined {
  const own = message.get('reasoning_content') as string | undefined;
  const text = textIn(message);
  const inline = text.slice(0, Math.max(0, text.indexOf('</think>'))).replace('<think>', '');
  return /\w[\w ]{0,40}\w/.exec(own || inline)?.[0];
}

/** Throws if a turn is missing from the text. Returns whether some lesser text is. */
function checkPrinted(text: string, messages: Message[], standIns: readonly StandIn[]): boolean {
  const missing = standIns.filter(({ word, part }) => part !== 'reasoning' && !text.includes(word));
  for (const { turn, part } of missing) {
    const role = messages[turn]!.get('role') as string;
    const hasCall = standIns.some((own) => own.turn === turn && own.part === 'call');
    if (part === 'call' || (role !== 'system' && !hasCall))
      throw new BadChat(
        `the template leaves out the ${part === 'call' ? 'tool call' : `${role} message`} in turn ${turn + 1}. Name a template that prints it.`,
      );
  }
  return missing.length > 0;
}

/** Whether each word of the assistant is only in its own turn, and each other word in none. */
function liesInOwnTurns(
  text: string,
  turns: readonly Span[],
  messages: readonly Message[],
  standIns: readonly StandIn[],
): boolean {
  const ofAssistant = [...messages.keys()].filter((turn) => isAssistant(messages[turn]!));
  return [...text.matchAll(/qzj(\d+)jzq/g)].every(
    ({ index, 1: number }) =>
      turns.findIndex(({ start, end }) => start <= index && index < end) ===
      ofAssistant.indexOf(standIns[Number(number)]!.turn),
  );
}

export class ChatTemplate {
  readonly #render: Render;
  readonly #finder?: TurnFinder;
  readonly #proven = new Map<string, Proven>();

  /** With `findsTurns`, it throws a TemplateError where the template's turns cannot be told. */
  constructor(render: Render, addedTokens: ReadonlySet<string>, findsTurns: boolean) {
    this.#render = render;
    if (!findsTurns) return;
    const probe = (messages: Message[], prompts: boolean): string =>
      render({ messages, tools: null, add_generation_prompt: prompts });
    this.#finder = new TurnFinder(findTurnMarks(probe, addedTokens));
  }

  get marks(): TurnMarks | undefined {
    return this.#finder?.marks;
  }

  /** It throws a BadChat for a conversation that the template cannot render, or not clearly. */
  render(conversation: Conversation): Rendered {
    const shape = shapeOf(conversation);
    if (this.#proven.size > MOST_KNOWN_SHAPES) this.#proven.clear();
    if (!this.#proven.has(shape)) this.#proven.set(shape, this.#prove(conversation));
    const { form, remarks: known } = this.#proven.get(shape)!;
    const [messages, tools] = [inForm(conversation.messages, form), conversation.tools];
    const text = this.#text(messages, tools);
    const remarks = [...known];
    if (messages.some((own) => isAssistant(own) && !text.includes(reasoningOf(own) ?? '')))
      remarks.push('with-reasoning-left-out');
    const finder = this.#finder;
    if (!finder) return { text, turns: [], remarks };
    let searched = text;
    if (someString([messages, tools], finder.holdsMark)) {
      remarks.push('with-special-tokens-in-text');
      const harmless = mapStrings(messages, finder.withoutMarks) as Message[];
      searched = this.#text(harmless, mapStrings(tools, finder.withoutMarks));
    }
    const turns = searched.length === text.length && finder.find(searched, messages);
    if (!turns) throw new BadChat(UNSURE);
    return { text, turns, remarks };
  }

  #text(messages: Message[], tools: Json): string {
    try {
      return this.#render({ messages, tools, add_generation_prompt: false });
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      throw new BadChat(
        `the chat template does not take this conversation: ${error.message}. Correct the row, or name another template.`,
      );
    }
  }

  /** Finds the first form in which the template prints this shape of conversation whole. */
  #prove({ messages: real, tools: given }: Conversation): Proven {
    const { messages, standIns } = withStandIns(real);
    const finder = this.#finder;
    const tools = finder ? mapStrings(given, finder.withoutMarks) : given;
    const hasNull = messages.some((message) => (message.get('content') ?? null) === null);
    const countNones = (text: string): number => text.split('None').length;
    let failure: BadChat | undefined;
    for (const form of FORMS) {
      try {
        const own = inForm(messages, form);
        const text = this.#text(own, tools);
        // Python prints a null as None, which a model must not learn to write.
        const withoutNulls = (): string =>
          this.#text(inForm(messages, { ...form, content: 'text' }), tools);
        const printsNull =
          hasNull && countNones(text) > 1 && countNones(text) > countNones(withoutNulls());
        if (isGarbled(text) || printsNull) continue;
        const remarks: Remark[] = checkPrinted(text, own, standIns) ? ['with-text-left-out'] : [];
        const turns = finder?.find(text, own);
        if (finder && !(turns && liesInOwnTurns(text, turns, own, standIns)))
          throw new BadChat(UNSURE);
        if (tools && text === this.#text(own, null)) remarks.push('with-tools-left-out');
        if (form.arguments) remarks.push('with-arguments-converted');
        return { form, remarks };
      } catch (error) {
        if (!(error instanceof BadChat)) throw error;
        failure ??= error;
      }
    }
    throw failure ?? new BadChat(UNSURE);
  }
}

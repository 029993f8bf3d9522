// Finds the assistant's turns in a rendered conversation, by the marks of its template.
import type { Span } from '../tokens/answers.js';
import { isAssistant, type Message } from './conversation.js';
import { anyOf, type TurnMarks } from './turn-marks.js';

interface Found extends Span {
  /** Where its opener starts. */
  opening: number;
}

function matchFrom(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}

/** A turn that reasons and then answers may be rendered as two. The model writes all that is between. */
function joinNeighbours(spans: readonly Found[], text: string): Found[] {
  const joined: Found[] = [];
  for (const span of spans) {
    const before = joined.at(-1);
    if (before && !text.slice(before.end, span.opening).trim()) before.end = span.end;
    else joined.push({ ...span });
  }
  return joined;
}

export class TurnFinder {
  readonly marks: TurnMarks;
  readonly #opener: RegExp;
  readonly #stop: RegExp;
  readonly #anyMark: RegExp;

  constructor(marks: TurnMarks) {
    const openers = marks.openers.map(({ text }) => text);
    this.marks = marks;
    this.#opener = new RegExp(anyOf(openers), 'g');
    this.#stop = new RegExp(anyOf(marks.stops), 'g');
    this.#anyMark = new RegExp(anyOf([...openers, ...marks.stops].map((own) => own.trim())), 'g');
  }

  readonly holdsMark = (text: string): boolean => matchFrom(this.#anyMark, text, 0) !== null;

  /** Text of the same length, in which nothing can be mistaken for one of the template's marks. */
  readonly withoutMarks = (text: string): string =>
    text.replace(this.#anyMark, (mark) => `\ue000${mark.slice(1)}`);

  /**
   * What the model writes in each message of the assistant, in order. Undefined unless the text
   * shows exactly one turn for each. The messages' own text must hold no marks.
   */
  find(text: string, messages: readonly Message[]): Span[] | undefined {
    const spans: Found[] = [];
    for (let opener = matchFrom(this.#opener, text, 0); opener;) {
      const [opening, own] = [opener.index, opener[0]];
      const { prefill, endsOtherTurn } = this.marks.openers.find((other) => other.text === own)!;
      let start = opening + own.length;
      const stop = matchFrom(this.#stop, text, start);
      const end = stop?.index ?? text.length;
      opener = matchFrom(this.#opener, text, endsOtherTurn ? start : end);
      // Such an opener may be followed by another turn of the user, or by another tool's result.
      const isBeforeResult = end === start && stop?.[0] !== this.marks.stops[0];
      if (endsOtherTurn && ((opener && opener.index < end) || isBeforeResult)) continue;
      if (!stop && !(this.marks.leavesLastTurnOpen && isAssistant(messages.at(-1)!))) break;
      for (const piece of prefill) {
        if (!text.startsWith(piece, start)) break;
        start += piece.length;
      }
      spans.push({ opening, start, end: end + (stop?.[0].length ?? 0) });
    }
    const count = messages.filter(isAssistant).length;
    const turns = spans.length > count ? joinNeighbours(spans, text) : spans;
    return turns.length === count ? turns : undefined;
  }
}

// A conversation of the same shape in which each text is a word that occurs nowhere else. Once it is
// rendered, those words show exactly where the template puts each part, and what it leaves out.
import {
  callsOf,
  functionOf,
  isParts,
  REASONING_KEYS,
  type Conversation,
  type Message,
} from './conversation.js';
import { withArguments } from './forms.js';
import { objectOf, type Json } from './json.js';

export interface StandIn {
  word: string;
  /** The index of its message. */
  turn: number;
  part: 'content' | 'reasoning' | 'call';
}

function kindOf(value: Json | undefined): string {
  if (Array.isArray(value)) return isParts(value) ? `parts${value.length}` : 'list';
  return value ? typeof value : `empty ${typeof value}`;
}

/** Equal for conversations that have the same stand-in. */
export function shapeOf({ messages, tools }: Conversation): string {
  let shape = tools ? 'tools' : '';
  for (const message of messages) {
    shape += `\n${message.get('role') as string}`;
    for (const [key, value] of message) shape += ` ${key} ${kindOf(value)}`;
    for (const call of callsOf(message)) shape += ` ${kindOf(functionOf(call).get('arguments'))}`;
  }
  return shape;
}

export function withStandIns(real: readonly Message[]): {
  messages: Message[];
  standIns: StandIn[];
} {
  const standIns: StandIn[] = [];
  const messages = real.map((message, turn) => {
    const wordFor = (part: StandIn['part']): string => {
      standIns.push({ word: `qzj${standIns.length}jzq`, turn, part });
      return standIns.at(-1)!.word;
    };
    const own = withArguments(message, (given) =>
      typeof given === 'string' ? `{"x": "${wordFor('call')}"}` : objectOf({ x: wordFor('call') }),
    );
    const content = message.get('content');
    if (Array.isArray(content))
      own.set(
        'content',
        isParts(content)
          ? content.map((part) => new Map(part).set('text', wordFor('content')))
          : [objectOf({ x: wordFor('content') })],
      );
    else if (content instanceof Map) own.set('content', objectOf({ x: wordFor('content') }));
    else if (content) own.set('content', wordFor('content'));
    const reasoning = message.get('reasoning_content') && wordFor('reasoning');
    for (const key of REASONING_KEYS) if (reasoning && own.has(key)) own.set(key, reasoning);
    return own;
  });
  return { messages, standIns };
}

/**
 * Whether the template printed a value that it did not expect in Python's notation: a list of parts,
 * or arguments that were JSON already and were encoded again.
 */
export function isGarbled(text: string): boolean {
  return /['"]text['"]: ?['"]qzj\d|\\"qzj\d/.test(text);
}

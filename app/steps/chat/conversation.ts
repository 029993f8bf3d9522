// A conversation in the form that chat templates take, from the forms that logs and data sets have.
import { quoted } from '../../base/wording.js';
import { objectOf, parseJson, type Json, type JsonObject } from './json.js';

/** Why a row cannot become a chat, as sentences with the remedy. */
export class BadChat extends Error {}

/** It has `role`, and `content` unless it only calls tools. Other keys reach the template too. */
export type Message = JsonObject;

export interface Conversation {
  messages: Message[];
  tools: Json[] | null;
}

export const ROLES = ['system', 'developer', 'user', 'assistant', 'tool', 'ipython'] as const;
export type Role = (typeof ROLES)[number];

/** ShareGPT's role for a turn whose text is a tool call, as JSON. */
const CALL_ROLE = 'function_call';
// prettier-ignore
export const OTHER_NAMES = new Map<string, Role>(Object.entries({
  human: 'user', prompter: 'user',
  gpt: 'assistant', chatgpt: 'assistant', bard: 'assistant', bing: 'assistant', model: 'assistant',
  bot: 'assistant', chatbot: 'assistant', ai: 'assistant', [CALL_ROLE]: 'assistant',
  observation: 'tool', function: 'tool', function_response: 'tool',
} as const));
/** The names under which a message may hold its reasoning. The first is the usual one. */
export const REASONING_KEYS = ['reasoning_content', 'thinking', 'reasoning'];

/** The role that goes by this name in some data set, if any does. */
export function roleNamed(name: string): Role | undefined {
  const lower = name.toLowerCase();
  return ROLES.find((own) => own === lower) ?? OTHER_NAMES.get(lower);
}

export function isAssistant(message: Message): boolean {
  return message.get('role') === 'assistant';
}

export function callsOf(message: Message): JsonObject[] {
  return (message.get('tool_calls') ?? []) as JsonObject[];
}

/** The object with a tool call's `name` and `arguments`. */
export function functionOf(call: JsonObject): JsonObject {
  return call.get('function') as JsonObject;
}

/** The text of a message, with its parts joined. */
export function textIn(message: Message): string {
  const content = message.get('content') ?? '';
  if (typeof content === 'string') return content;
  return Array.isArray(content) && isParts(content)
    ? content.map((part) => part.get('text') as string).join('')
    : '';
}

export function isParts(content: readonly Json[]): content is JsonObject[] {
  return content.every(
    (part) =>
      part instanceof Map && part.get('type') === 'text' && typeof part.get('text') === 'string',
  );
}

function checkedCalls(given: Json | undefined, place: string): JsonObject[] {
  const calls = typeof given === 'string' ? parseJson(given) : given;
  return [calls ?? null].flat().map((call) => {
    const own = call instanceof Map ? (call.get('function') ?? call) : undefined;
    if (!(own instanceof Map) || typeof own.get('name') !== 'string')
      throw new BadChat(`${place} has a tool call without a function's name. Correct it.`);
    if (!own.has('arguments')) own.set('arguments', new Map());
    return own === call ? objectOf({ type: 'function', function: own }) : (call as JsonObject);
  });
}

function checkContent(message: Message, place: string): void {
  const content = message.get('content') ?? null;
  if (typeof content === 'string') return;
  if (content === null) {
    if (callsOf(message).length > 0) return;
    throw new BadChat(`${place} has no content. Correct it.`);
  }
  const parts = (Array.isArray(content) ? content : []).map((part) =>
    typeof part === 'string' ? objectOf({ type: 'text', text: part }) : part,
  );
  const other = parts.find((part) => part instanceof Map && part.has('type') && !isParts([part]));
  if (Array.isArray(content) && isParts(parts)) message.set('content', parts);
  else if (other)
    throw new BadChat(
      `${place} has a part of the type ${JSON.stringify((other as JsonObject).get('type') ?? null)}, and only text can be tokenized. Remove the part.`,
    );
  // A tool may answer with any JSON.
  else if (message.get('role') !== 'tool')
    throw new BadChat(`${place} has content that is not text. Put it in quotes.`);
}

/** `number` counts the turns from 1, and `roles` has the user's own names for some of the roles. */
export function messageOf(given: Json, number: number, roles?: ReadonlyMap<string, Role>): Message {
  const place = `turn ${number}`;
  const name = given instanceof Map ? (given.get('role') ?? given.get('from')) : undefined;
  if (typeof name !== 'string')
    throw new BadChat(
      `${place} is no message. Give it the keys role and content, or from and value.`,
    );
  const message = given as Message;
  const lower = name.toLowerCase();
  const role = roles?.get(name) ?? roleNamed(name);
  if (!role)
    throw new BadChat(
      `${place} has the role ${quoted(name)}. Say which of system, user, assistant and tool that is, with a setting such as roles: {${quoted(name)}: assistant}.`,
    );
  message.set('role', role).delete('from');
  if (!message.has('content') && message.has('value'))
    message.set('content', message.get('value')!).delete('value');

  const calls =
    lower === CALL_ROLE
      ? message.get('content')
      : (message.get('tool_calls') ?? message.get('function_call'));
  if (lower === CALL_ROLE) message.set('content', '');
  // A template takes the mere presence of this key for a call.
  if (calls && !(Array.isArray(calls) && calls.length === 0))
    message.set('tool_calls', checkedCalls(calls, place));
  else message.delete('tool_calls');
  checkContent(message, place);

  // transformers gives the reasoning both of the names that templates use.
  const reasoning = REASONING_KEYS.map((key) => message.get(key)).find(
    (own) => typeof own === 'string',
  );
  if (reasoning !== undefined)
    message
      .set('reasoning_content', reasoning)
      .set('thinking', message.get('thinking') ?? reasoning);
  return message;
}

// Templates differ in the form that they take. Some want content as text and some as a list of parts,
// and some want a tool call's arguments as an object and some as JSON text.
import { callsOf, functionOf, isParts, textIn, type Message } from './conversation.js';
import { fromJson, jsonText } from './jinja/values.js';
import { objectOf, parseJson, type Json } from './json.js';

/** What to change. The empty form leaves the messages as they came. */
export interface Form {
  content?: 'text' | 'parts';
  arguments?: 'object' | 'text';
}

/** In the order in which they are tried. */
export const FORMS: Form[] = ([undefined, 'text', 'parts'] as const).flatMap((content) =>
  ([undefined, 'object', 'text'] as const).map((own) => ({ content, arguments: own })),
);

function contentAs(form: Form['content'], message: Message): Json {
  const content = message.get('content') ?? '';
  const isText = typeof content === 'string' || (Array.isArray(content) && isParts(content));
  const text = isText ? textIn(message) : jsonText(fromJson(content));
  return form === 'text' ? text : [objectOf({ type: 'text', text })];
}

function argumentsAs(form: Form['arguments'], given: Json): Json {
  if (typeof given !== 'string') return form === 'text' ? jsonText(fromJson(given)) : given;
  return form === 'object' ? (parseJson(given || '{}') ?? given) : given;
}

/** A copy of a message in which each tool call has the arguments that `change` gives. */
export function withArguments(message: Message, change: (given: Json) => Json): Message {
  const calls = callsOf(message).map((call) => {
    const own = functionOf(call);
    return new Map(call).set(
      'function',
      new Map(own).set('arguments', change(own.get('arguments')!)),
    );
  });
  return calls.length > 0 ? new Map(message).set('tool_calls', calls) : new Map(message);
}

export function inForm(messages: Message[], form: Form): Message[] {
  if (!form.content && !form.arguments) return messages;
  return messages.map((message) => {
    const own = withArguments(message, (given) => argumentsAs(form.arguments, given));
    return form.content ? own.set('content', contentAs(form.content, message)) : own;
  });
}

// Reads each row's conversation from the columns that the step names.
import { quoted } from '../../base/wording.js';
import type { Batch } from '../../columns/batch.js';
import { BadChat, isAssistant, messageOf, type Conversation } from './conversation.js';
import { objectOf, parseCell, type Json } from './json.js';
import { objectsIn, rowReader } from './nested-rows.js';
import type { ChatSettings } from './settings.js';

export interface ChatRow extends Conversation {
  /** For each message of the assistant, whether it is trained on. */
  isTrained: boolean[];
}

function isMessage(item: Json | undefined): boolean {
  return item instanceof Map && (item.has('role') || item.has('from'));
}

/** A prompt or a completion is one turn's text, or else messages. */
function turnsIn(cell: Json, name: string, role: string): Json[] {
  if (cell === null) throw new BadChat(`${quoted(name)} is null. Correct the row.`);
  if (typeof cell === 'string') {
    const parsed = /^\s*(\[\s*)?\{/.test(cell) ? [parseCell(cell) ?? null].flat() : [];
    return parsed.length > 0 && parsed.every(isMessage)
      ? parsed
      : [objectOf({ role, content: cell })];
  }
  return objectsIn(cell, name);
}

/** The function throws a BadChat for a row that holds no conversation. */
export function chatReader(batch: Batch, settings: ChatSettings): (row: number) => ChatRow {
  const { messages: whole, prompt, completion, system, tools, roles, loss } = settings;
  const [wholeAt, promptAt, completionAt, systemAt, toolsAt] = [
    whole,
    prompt,
    completion,
    system,
    tools,
  ].map((name) => (name === undefined ? undefined : rowReader(batch, name)));
  return (row) => {
    const instructions = systemAt?.(row);
    const context = [
      ...(instructions ? [objectOf({ role: 'system', content: instructions })] : []),
      ...(promptAt ? turnsIn(promptAt(row), prompt!, 'user') : []),
    ];
    const rest = wholeAt
      ? objectsIn(wholeAt(row), whole!)
      : turnsIn(completionAt!(row), completion!, 'assistant');
    if (rest.length === 0)
      throw new BadChat(`${quoted(whole ?? completion!)} holds no message. Correct the row.`);
    const messages = [...context, ...rest].map((own, at) => messageOf(own, at + 1, roles));
    const last = messages.findLastIndex(isAssistant);
    // OpenAI's files give a turn the weight 0 to keep it out of the loss.
    const isTrained = messages.flatMap((message, at) =>
      isAssistant(message)
        ? at >= context.length &&
          (loss !== 'last' || at === last) &&
          Number(message.get('weight') ?? 1) !== 0
        : [],
    );
    if (loss !== 'all' && !isTrained.includes(true))
      throw new BadChat('no turn of the assistant is there to be trained on. Correct the row.');
    const offered = toolsAt ? objectsIn(toolsAt(row), tools!) : [];
    return { messages, tools: offered.length > 0 ? offered : null, isTrained };
  };
}

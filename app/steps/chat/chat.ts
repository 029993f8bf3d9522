// Turns conversations into the ids and labels that fine-tune a language model.
import { locateTokenizer } from '../../config/transforms.js';
import { defineStep } from '../kind.js';
import { chatColumns, chatSettings } from './settings.js';

function named(...names: (string | undefined)[]): string[] {
  return names.filter((name) => name !== undefined);
}

export const chat = defineStep({
  name: 'chat',
  primitive: 'map',
  summary:
    "Turns conversations into input_ids by a model's chat template, and labels that are -100 outside the assistant's turns.",
  examples: [
    'chat: {path: HuggingFaceTB/SmolLM2-135M-Instruct, messages: messages}',
    'chat: {path: openai-community/gpt2, prompt: question, completion: answer}',
    'chat: {path: HuggingFaceTB/SmolLM2-135M-Instruct, messages: chosen, into: chosen, loss: last}',
  ],
  settings: chatSettings,
  columns(names, settings) {
    const { messages, prompt, completion, system, tools, into } = settings;
    const fieldsOf = (own: string[]): string[] => own.flatMap((name) => names.fieldsOf(name));
    const shared = fieldsOf(named(prompt, system, tools));
    names.read(...shared);
    if (tools === undefined) names.readIfPresent('tools');
    const replaced = [
      ...(into === undefined ? shared : []),
      ...fieldsOf(named(messages, completion)),
    ];
    names.exchange(replaced, Object.values(chatColumns(settings)));
  },
  wholeObjects: ({ messages, prompt, completion, tools = 'tools' }) =>
    named(messages, prompt, completion, tools),
  tokenColumns: chatColumns,
  files: ({ path, template }, locate) => ({
    path: locateTokenizer(path, locate),
    template: template && locate(template),
  }),
  // The Jinja library is loaded only by a job that needs it.
  prepare: async (settings, context) =>
    (await import('./prepare.js')).prepareChat(settings, context),
});

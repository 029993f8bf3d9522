// Prepares the step `chat`: chooses its encoder, counts what it finds, and gives its notices.
import { countTrained, IGNORED_LABEL } from '../../base/conventions.js';
import { counted, quoted } from '../../base/wording.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { isWithin } from '../../columns/names.js';
import type { StepContext } from '../context.js';
import type { Operation } from '../kind.js';
import { textColumn } from '../text/text-column.js';
import { idColumn } from '../tokens/encode.js';
import { loadTokenizer } from '../tokens/load-tokenizer.js';
import { plainEncoder, templateEncoder, type EncodedChat } from './encoders.js';
import { loadTemplate } from './load-template.js';
import { chatColumns, type ChatSettings } from './settings.js';

/** Each follows "In N rows, ". */
const REMARKS: Record<EncodedChat['remarks'][number], string> = {
  'with-reasoning-left-out':
    "the template leaves out some of the assistant's reasoning, as many do for all but the last turn. That text is not trained on.",
  'with-text-left-out':
    'the template leaves out the system message, or the text beside a tool call. The model will not see that text.',
  'with-tools-left-out': 'the template does not print the tools, so the model will not see them.',
  'with-arguments-converted':
    'the arguments of the tool calls were changed between JSON text and objects, to the form that the template takes. Give them in that form when you use the model.',
  'with-special-tokens-in-text':
    "a message holds one of the tokens that open or end a turn. As in transformers, it gets that token's id. The labels still follow the real turns.",
  'with-last-turn-open':
    'no token ends the last answer, since this template ends a turn only by opening the next. A model learns to stop only from the earlier turns, unless the step has eos: true.',
};

export async function prepareChat(
  given: ChatSettings,
  context: StepContext,
): Promise<Operation<ChatSettings, 'map'>> {
  const { job, label, columns } = context;
  const fieldsOf = (name: string): ColumnInfo[] =>
    columns.filter((own) => isWithin(own.name, name));
  const tools = given.tools ?? (fieldsOf('tools').length > 0 ? 'tools' : undefined);
  const settings = { ...given, tools };
  const { path, messages, prompt, completion, system } = settings;
  if (system !== undefined) textColumn(system, context, 0);
  for (const name of [messages, prompt, completion].filter((own) => own !== undefined))
    if (fieldsOf(name).every(({ dtype }) => dtype !== 'string' && dtype !== 'bytes'))
      throw context.unfit(fieldsOf(name)[0]!, 'messages or text');

  const loaded = await loadTokenizer(settings, job);
  const template = await loadTemplate(settings, loaded, tools !== undefined);
  const isPlainText = (name: string): boolean =>
    columns.some((own) => own.name === name && own.rank === 0);
  if (!template && (system !== undefined || ![prompt!, completion!].every(isPlainText)))
    throw context.refusal(
      `messages need a chat template, and ${given.template === false ? 'template is false' : `${path} has none`}. Name the tokenizer of a chat model, or a Jinja file with the setting template.`,
    );
  const encode = template
    ? templateEncoder(settings, loaded, template)
    : await plainEncoder(settings, loaded);

  const names = chatColumns(settings);
  const found: Record<string, number> = { tokens: 0, 'trained-on': 0 };
  const varying: Partial<ColumnInfo> = { sequenceAxes: ['varying'] };
  return {
    traits: new Map([
      [names.ids, { ...varying, padValue: loaded.padId }],
      [names.labels, { ...varying, padValue: IGNORED_LABEL, marksLoss: true }],
    ]),
    found,
    // A chosen and a rejected answer share these columns, so they stay until their last use.
    columns(declared) {
      for (const name of [prompt, system, template && tools].filter((own) => own !== undefined))
        if (given.into === undefined || !context.isReadLater(name))
          for (const field of fieldsOf(name)) declared.remove(field.name);
    },
    async map(batch, fail) {
      const chats = await encode(batch, fail);
      const [ids, labels] = [0, 1].map(() =>
        Array.from({ length: batch.rows }, (): Int32Array[] => []),
      );
      for (const own of chats) {
        ids![own.row]!.push(own.ids);
        labels![own.row]!.push(own.labels);
        found.tokens! += own.ids.length;
        found['trained-on']! += countTrained(own.labels);
        for (const remark of own.remarks) found[remark] = (found[remark] ?? 0) + 1;
      }
      return [idColumn(names.ids, ids!), idColumn(names.labels, labels!)];
    },
    finish() {
      loaded.noticePad(names.ids);
      for (const [remark, text] of Object.entries(REMARKS))
        if (found[remark]) job.notice(`${label}: in ${counted(found[remark], 'row')}, ${text}`);
      const stop = template?.marks?.stops[0];
      if (stop !== undefined && loaded.tokenizer.tokenToId(stop) === null)
        job.notice(
          `${label}: the template ends a turn with ${quoted(stop)}, which is not one token of ${path}. Check that the two belong together.`,
        );
      return { ...loaded.pinned(), tools: template && tools };
    },
  };
}

// Finds the chat template of a tokenizer, or the one that the user names, and compiles it.
import { DataError } from '../../base/errors.js';
import { instantOf } from '../../values/iso-time.js';
import type { LoadedTokenizer } from '../tokens/load-tokenizer.js';
import type { TokenizerConfig } from '../tokens/tokenizer-config.js';
import { ChatTemplate } from './chat-template.js';
import { compileTemplate, TemplateError } from './jinja/template.js';
import { parseJson, type Json, type JsonObject } from './json.js';
import { DEFAULT_DATE, type ChatSettings } from './settings.js';

/** A config may hold several templates by name, of which one is for chats with tools. */
function templateIn(
  { chat_template: own }: TokenizerConfig,
  hasTools: boolean,
): string | undefined {
  if (!Array.isArray(own)) return own ?? undefined;
  const named = (wanted: string): string | undefined =>
    own.find(({ name }) => name === wanted)?.template;
  return (hasTools ? named('tool_use') : undefined) ?? named('default');
}

export async function templateSource(
  { template }: ChatSettings,
  { files, config }: LoadedTokenizer,
  hasTools: boolean,
): Promise<string | undefined> {
  if (template === false) return undefined;
  if (template === undefined)
    return (await files.read('chat_template.jinja')) ?? templateIn(config, hasTools);
  const text = await files.readNamed('template', template);
  if (!/\.json$/i.test(template)) return text;
  const source = parseJson(text) && templateIn(JSON.parse(text) as TokenizerConfig, hasTools);
  if (typeof source === 'string') return source;
  throw new DataError(
    `${template} has no chat_template. Name a file that has one, or a .jinja file.`,
  );
}

/** Undefined where there is no template. */
export async function loadTemplate(
  settings: ChatSettings,
  loaded: LoadedTokenizer,
  hasTools: boolean,
): Promise<ChatTemplate | undefined> {
  const source = await templateSource(settings, loaded, hasTools);
  if (source === undefined) return undefined;
  const variables = parseJson(JSON.stringify(settings.variables ?? {})) as JsonObject;
  const constants: Record<string, Json> = {
    ...(await loaded.specialTokens()),
    documents: null,
    ...Object.fromEntries(variables),
  };
  const now = new Date(instantOf(settings.date ?? DEFAULT_DATE)!.seconds * 1000);
  const name = settings.template || `The chat template of ${settings.path}`;
  const explained = <Result>(work: () => Result, explain: (reason: string) => string): Result => {
    try {
      return work();
    } catch (error) {
      throw error instanceof TemplateError ? new DataError(explain(error.message)) : error;
    }
  };
  const render = explained(
    () => compileTemplate(source, constants, now),
    (reason) => `${name} cannot be parsed: ${reason}. Name another with the setting template.`,
  );
  return explained(
    () => new ChatTemplate(render, loaded.addedTokens, settings.loss !== 'all'),
    (reason) =>
      `${name} does not show for sure what the assistant writes: ${reason}. Name another with the setting template, or train on every token with loss: all.`,
  );
}

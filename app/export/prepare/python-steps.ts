// Each kind of step as a call of its Python function, with the settings that the folder pinned.
import { deflateSync } from 'node:zlib';
import { VALID_SUFFIX } from '../../base/conventions.js';
import { DataError } from '../../base/errors.js';
import type { TokenizerSettings } from '../../config/transforms.js';
import { OTHER_NAMES, ROLES } from '../../steps/chat/conversation.js';
import { templateSource } from '../../steps/chat/load-template.js';
import { chatColumns, DEFAULT_DATE, type ChatSettings } from '../../steps/chat/settings.js';
import { namesIn, parseExpression } from '../../steps/expressions/parse.js';
import type { Step } from '../../steps/kind.js';
import { templateParts } from '../../steps/text/template.js';
import { specialEnds } from '../../steps/tokens/encode.js';
import { loadTokenizer, type LoadedTokenizer } from '../../steps/tokens/load-tokenizer.js';
import { pairColumns, type PairSettings } from '../../steps/tokens/pairs.js';
import type { Job } from '../../system/job.js';
import { instantOf } from '../../values/iso-time.js';
import { literal, longLiteral, type Literal } from '../../write/python.js';
import { pythonExpression } from './python-expression.js';

/** These change which rows there are and not what a row holds. `select` is left to the layout. */
export const PASSED_OVER = ['filter', 'dedupe', 'mix', 'holdout', 'select'];
/** Lists that are longer go to the end of the file, out of the reader's way. */
const LONGEST_INLINE = 70;

/** Python source, as opposed to a value that has yet to be written as a literal. */
class Code {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Arguments = Record<string, Literal | Code | undefined>;
type Settings = Record<string, Literal | undefined>;

/** What the steps need of prepare.py, as it grows. */
export class StepWriter {
  readonly calls: string[] = [];
  readonly modules = new Set<string>();
  readonly sections = new Set<string>();
  /** The names of the long constants, by their source. */
  readonly constants = new Map<string, string>();
  readonly #job: Job;

  constructor(job: Job) {
    this.#job = job;
  }

  /** `changed` has the columns that the step made or reshaped. False if its kind has no Python. */
  async add({ kind, settings: given }: Step, changed: readonly string[] = []): Promise<boolean> {
    const settings = given as Settings;
    const take = (...keys: string[]): Arguments =>
      Object.fromEntries(keys.map((key) => [key, settings[key]]));
    const column = settings.column as string;
    const part = take('column', 'rate', 'from', 'start', 'end', 'duration');
    const writers: Record<string, () => void | Promise<void>> = {
      rename: () => this.#call('rename', 'rename', { names: given as Map<string, string> }),
      derive: () => this.#derive(given as Map<string, string>),
      template: () =>
        this.#call('template', 'template', {
          ...take('into', 'null'),
          parts: templateParts(settings.text as string).filter((own) => own !== ''),
        }),
      chars: () => this.#call('separate', 'chars', take('column')),
      separate: () => this.#call('separate', 'separate', take('column', 'by', 'dtype')),
      stack: () => this.#call('features', 'stack', take('into', 'columns')),
      fill: () => {
        this.sections.add('per_feature');
        this.#call('features', 'fill', {
          column,
          valid: column + VALID_SUFFIX,
          mean: typeof settings.with === 'number' ? [settings.with] : settings.mean,
          forward: (settings.with ?? 'forward') === 'forward',
        });
      },
      normalize: () => {
        this.sections.add('per_feature');
        this.#call('features', 'normalize', take('column', 'mean', 'deviation'));
      },
      window: () =>
        this.#call('window', 'window', {
          lists: changed.filter(
            (name) => name !== 'window_start' && !(settings.target && name === 'target'),
          ),
          ...take('size', 'stride', 'target', 'horizon', 'short'),
        }),
      vocab: () =>
        this.#call('vocab', 'vocab', {
          columns: settings.columns ?? [column],
          ids: this.#numbered(settings),
          unknown: settings.unknown,
        }),
      'multi-hot': () =>
        this.#call('vocab', 'multi_hot', {
          ...take('column', 'unknown'),
          ids: this.#numbered(settings),
        }),
      tokenize: () => this.#tokenize(given as TokenizerSettings & Partial<PairSettings>),
      chat: () => this.#chat(given as ChatSettings),
      audio: () => this.#call('audio', 'audio', { ...part, ...take('mono') }),
      'log-mel': () =>
        this.#call('audio', 'log_mel', {
          ...part,
          ...take('window', 'hop', 'bands', 'low', 'high', 'power'),
        }),
      image: () =>
        this.#call('image', 'image', {
          ...take('column', 'longest', 'height', 'width', 'gray'),
          boxes: changed.find((name) => name !== column),
        }),
    };
    await writers[kind.name]?.();
    return kind.name in writers;
  }

  #constant(prefix: string, source: string): string {
    if (!this.constants.has(source))
      this.constants.set(source, `_${prefix.toUpperCase()}_${this.constants.size + 1}`);
    return this.constants.get(source)!;
  }

  #source(name: string, value: Literal | Code): string {
    if (value instanceof Code) return value.text;
    const text = literal(value);
    return text.length > LONGEST_INLINE ? this.#constant(name, text) : text;
  }

  #call(module: string, name: string, given: Arguments): void {
    this.modules.add(`step_${module}`);
    this.sections.add(name);
    const lines = Object.entries(given).flatMap(([key, value]) => {
      if (value === undefined) return [];
      // `from` is a keyword in Python.
      return key === 'from'
        ? `**{"from": ${this.#source(key, value)}}`
        : `${key}=${this.#source(key, value)}`;
    });
    const oneLine = `partial(_${name}, ${lines.join(', ')})`;
    const indented = [`_${name}`, ...lines].map((line) => `            ${line},\n`).join('');
    this.calls.push(oneLine.length < 90 ? oneLine : `partial(\n${indented}        )`);
  }

  #numbered({ values, first = 0 }: Settings): Code {
    return new Code(`_numbered(${this.#source('values', values!)}, ${literal(first)})`);
  }

  #derive(definitions: ReadonlyMap<string, string>): void {
    for (const [column, text] of definitions) {
      const expression = parseExpression(text);
      if (namesIn(expression, 'count').length > 0)
        throw new DataError(
          'prepare.py cannot do derive with count, which needs all the rows. Make that column before the last sequence, join or explode, or in the source.',
        );
      const value = new Code(`lambda row: ${pythonExpression(expression, this.sections)}`);
      this.#call('derive', 'derive', { column, inputs: namesIn(expression), value });
    }
  }

  /** The file holds the tokenizer, so that it works wherever it is copied to. */
  async #tokenizer(settings: TokenizerSettings): Promise<[LoadedTokenizer, Code]> {
    const loaded = await loadTokenizer(settings, this.#job);
    const compressed = deflateSync(loaded.json()).toString('base64');
    return [loaded, new Code(`_tokenizer(${this.#constant('tokenizer', `"${compressed}"`)})`)];
  }

  async #tokenize(
    settings: TokenizerSettings & Partial<PairSettings> & { column?: string; aligned?: string[] },
  ): Promise<void> {
    const { column, aligned = [], pair, length, overlap, answer, eos } = settings;
    const [loaded, tokenizer] = await this.#tokenizer(settings);
    const endId = eos ? await loaded.endId() : undefined;
    if (pair) {
      const rest = { length, overlap, answer: answer && { ...answer }, end_id: endId };
      this.#call('pair', 'tokenize_pair', {
        tokenizer,
        pair,
        made: pairColumns(settings),
        ...rest,
      });
      return;
    }
    const [opening, closing] = await specialEnds(loaded.tokenizer);
    if (endId !== undefined && closing.at(-1) !== endId) closing.push(endId);
    this.#call('tokenize', 'tokenize', { tokenizer, column, opening, closing, aligned });
  }

  async #chat(settings: ChatSettings): Promise<void> {
    const { messages, prompt, system, tools, roles, variables, date = DEFAULT_DATE } = settings;
    const [loaded, tokenizer] = await this.#tokenizer(settings);
    const source = await templateSource(settings, loaded, tools !== undefined);
    const made = Object.values(chatColumns(settings));
    if (source === undefined) {
      const [opening] = await specialEnds(loaded.tokenizer);
      this.#call('prompt', 'prompt', { tokenizer, prompt, made, opening });
      return;
    }
    const names = new Map([...ROLES.map((role) => [role, role] as const), ...OTHER_NAMES]);
    this.constants.set(literal(names), 'ROLES');
    const constants = { ...(await loaded.specialTokens()), documents: null, ...variables };
    const parts = [
      this.#constant('template', longLiteral(source)),
      this.#source('variables', constants),
      instantOf(date)!.seconds,
    ];
    const template = new Code(`_compiled(${parts.join(', ')})`);
    this.#call('chat', 'chat', {
      tokenizer,
      template,
      made,
      messages,
      prompt,
      system,
      tools,
      roles,
    });
  }
}

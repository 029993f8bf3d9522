// One window's host. The desktop and the server differ only in their Platform and in how the
// messages travel.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parse, stringify } from 'devalue';
import type { Draft } from '../../app/config/draft.js';
import { clearDeadJobs } from '../../app/folder/staging.js';
import type {
  Answers,
  CallName,
  CallOptions,
  Converted,
  HostEvent,
  Input,
  Progress,
  Request,
} from '../../app/session/api.js';
import { Answerer, CallError } from '../../app/session/channel.js';
import { packageInfo } from '../../app/system/installation.js';
import { explained } from '../../app/system/os-errors.js';
import { Jobs, type Spawn } from '../jobs/jobs.js';
import { browse } from './browse.js';
import { describeDraft, openPaths, pipelineText } from './drafts.js';
import { writeExample } from './examples.js';
import { forwardedCalls } from './forwarded-calls.js';
import type { Memory } from './memory.js';
import { Places } from './places.js';

export interface Platform {
  /** The working folder of jobs. The window's paths are relative to it. */
  folder: string;
  uploads?: string;
  spawn: Spawn;
  memory: Memory;
  /** What the window is to open first. */
  firstPaths(): string[];
  desktop?: {
    pick(what: Input<'pick'>['what']): Promise<string[]>;
    askWhereToSave(suggested: string): Promise<string | undefined>;
    reveal(file: string): void;
    /** Called with a conversion's progress, and with no argument when the conversion ends. */
    showProgress(progress?: Progress): void;
  };
}

export class WindowHost {
  readonly #platform: Platform;
  readonly #places: Places;
  readonly #examples: string;
  readonly #jobs: Jobs;
  readonly #answerer: Answerer<CallName>;
  readonly #send: (message: string) => void;
  #conversion?: Promise<Converted>;
  /** The device given to the job process. TensorFlow cannot switch, so a change restarts it. */
  #device?: string;

  constructor(platform: Platform, send: (message: string) => void) {
    const { folder, uploads, memory, spawn } = platform;
    this.#platform = platform;
    this.#examples = path.join(memory.folder, 'examples');
    this.#places = new Places(folder, uploads ? [this.#examples, uploads] : [this.#examples]);
    this.#jobs = new Jobs(spawn);
    this.#send = send;
    this.#answerer = new Answerer(this.#answers(), (reply) => send(stringify(reply)));
  }

  get isConverting(): boolean {
    return this.#conversion !== undefined;
  }

  receive(message: string): void {
    this.#answerer.receive(parse(message) as Request);
  }

  tell(event: HostEvent): void {
    this.#send(stringify(event));
  }

  /** Lets a conversion finish, as when a tunnel to the window breaks, and then closes. */
  async closeWhenDone(): Promise<void> {
    await this.#conversion?.catch(() => undefined);
    await this.close();
  }

  /** Cancels whatever runs. Once it settles, nothing half written is left. */
  async close(): Promise<void> {
    await this.#jobs.end();
    await this.#answerer.cancelAll();
  }

  #useDevice({ device }: Draft): void {
    if ((this.#device ?? device) !== device) void this.#jobs.end();
    this.#device = device;
  }

  async #convert(input: Input<'convert'>, options: CallOptions<'convert'>): Promise<Converted> {
    const { desktop } = this.#platform;
    const { output } = input.draft;
    this.#useDevice(input.draft);
    try {
      return await this.#jobs.call('convert', input, {
        signal: options.signal,
        onUpdate(progress) {
          desktop?.showProgress(progress);
          options.onUpdate?.(progress);
        },
      });
    } catch (error) {
      if (error instanceof CallError && error.problem.kind === 'crash' && output !== undefined)
        clearDeadJobs(this.#places.absolute(output));
      throw error;
    } finally {
      desktop?.showProgress();
    }
  }

  #answers(): Answers<CallName> {
    const { memory, desktop, spawn } = this.#platform;
    const places = this.#places;
    const short = (paths: string[]): string[] => paths.map((file) => places.short(file));
    return {
      start: () => ({
        version: packageInfo.version,
        folder: places.folder,
        paths: short(this.#platform.firstPaths()),
        recent: memory.recent.map(short),
      }),
      open: (input) =>
        explained(async () => {
          if ('example' in input)
            return openPaths([await writeExample(input.example, this.#examples)], places);
          const paths = input.paths.map((file) => places.absolute(file));
          const opened = await openPaths(paths, places);
          memory.addRecent(paths);
          return opened;
        }),
      browse: ({ folder }) => explained(() => browse(places.absolute(folder))),
      describe: ({ draft }) => describeDraft(draft, places),
      pick: async ({ what }) => short((await desktop?.pick(what)) ?? []),
      save: ({ draft }) =>
        explained(async () => {
          const beside = path.dirname(places.absolute(draft.output ?? 'out'));
          const file = await desktop?.askWhereToSave(path.join(beside, 'pipeline.yaml'));
          if (file === undefined) return undefined;
          await writeFile(file, pipelineText(draft, places, file));
          memory.addRecent([file]);
          return file;
        }),
      saveText: ({ name, text }) =>
        explained(async () => {
          const file = await desktop?.askWhereToSave(places.absolute(path.basename(name)));
          if (file !== undefined) await writeFile(file, text);
          return file;
        }),
      reveal: (input) => desktop?.reveal(places.absolute(input.path)),

      ...forwardedCalls(this.#jobs),
      read: (input, options) => {
        if (input.draft.transform.size > 0) this.#useDevice(input.draft);
        return this.#jobs.call('read', input, options);
      },
      convert: (input, options) =>
        (this.#conversion = this.#convert(input, options).finally(() => {
          this.#conversion = undefined;
        })),
      // In a process of its own, since it loads TensorFlow and so fixes the device.
      async doctor(input, options) {
        const jobs = new Jobs(spawn);
        return jobs.call('doctor', input, options).finally(() => jobs.end());
      },
    };
  }
}

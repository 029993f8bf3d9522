// The host of every page that connects. The desktop and the server differ only in their Platform
// and in how the messages travel.
import { parse, stringify } from 'devalue';
import type { HostEvent, Request } from '../../app/session/api.js';
import { Answerer } from '../../app/session/channel.js';
import { Jobs } from '../jobs/jobs.js';
import { answersFor, sharedBy, type Shared } from './answers.js';
import type { Platform } from './platform.js';

/** One page, for as long as it is connected. */
export interface Connection {
  receive(message: string): void;
  tell(event: HostEvent): void;
  /** Call this when the page has gone. Its conversion goes on. */
  leave(): void;
}

export class WindowHost {
  readonly #shared: Shared;
  /** Each page has a job process, which holds its rows. */
  readonly #processes = new Set<Jobs>();
  /** The processes that still convert though their pages have gone. */
  readonly #leftBehind = new Set<Jobs>();

  constructor(platform: Platform) {
    this.#shared = sharedBy(platform);
  }

  get isConverting(): boolean {
    return this.#shared.conversions.running.length > 0;
  }

  connect(send: (message: string) => void): Connection {
    // A page that comes back during a conversion takes over the process that has its rows.
    const [jobs = new Jobs(this.#shared.platform.spawn)] = this.#leftBehind;
    this.#leftBehind.delete(jobs);
    this.#processes.add(jobs);
    let isHere = true;
    const say = (message: unknown): void => {
      if (isHere) send(stringify(message));
    };
    const answerer = new Answerer(answersFor(this.#shared, jobs), say);
    return {
      receive: (message) => answerer.receive(parse(message) as Request),
      tell: say,
      leave: () => {
        isHere = false;
        void answerer.cancelAll();
        void this.#endWhenDone(jobs);
      },
    };
  }

  /** Settles once the conversions that are running have ended. */
  async idle(): Promise<void> {
    await Promise.allSettled(this.#shared.conversions.pending());
  }

  /** Cancels whatever runs. Once it settles, nothing half written is left. */
  async close(): Promise<void> {
    await Promise.all([...this.#processes].map((jobs) => jobs.end()));
    await this.idle();
  }

  async #endWhenDone(jobs: Jobs): Promise<void> {
    const pending = this.#shared.conversions.pending(jobs);
    if (pending.length > 0) {
      this.#leftBehind.add(jobs);
      await Promise.allSettled(pending);
      if (!this.#leftBehind.delete(jobs)) return;
    }
    await jobs.end();
    this.#processes.delete(jobs);
  }
}

// The host's end of a job process. It starts one when it needs one, and so outlives a crash.
import type {
  CallOptions,
  Input,
  JobCalls,
  Output,
  Reply,
  Request,
  TrialCalls,
} from '../../app/session/api.js';
import { Caller } from '../../app/session/channel.js';
import { installedPath } from '../../app/system/installation.js';

export const JOB_SCRIPT = installedPath('dist/bin/job-process.js');
/** Has the installed app's binary run JOB_SCRIPT. */
export const JOB_SWITCH = '--hemline-job';
/** How long a process may take to clear up before it is killed. */
const END_MS = 5000;

export type JobMessage = Request | 'end';

/** Starts JOB_SCRIPT. `onExit` is called once, with the signal or exit code in words. */
export type Spawn = (events: { onReply(reply: Reply): void; onExit(how: string): void }) => {
  send(message: JobMessage): void;
  kill(): void;
};

interface Running {
  child: ReturnType<Spawn>;
  caller: Caller;
  exited: Promise<void>;
}

export class Jobs {
  readonly #spawn: Spawn;
  #running?: Running;
  #device?: string;
  readonly #ending = new Set<Promise<void>>();

  /** The process starts at once, so that it is ready by the time that a file is dropped. */
  constructor(spawn: Spawn) {
    this.#spawn = spawn;
    this.#running = this.#start();
  }

  call<Name extends keyof (JobCalls & TrialCalls)>(
    name: Name,
    input: Input<Name>,
    options?: CallOptions<Name>,
  ): Promise<Output<Name>> {
    this.#running ??= this.#start();
    return this.#running.caller.call(name, input, options);
  }

  /** TensorFlow cannot switch devices, so a change ends the process. */
  useDevice(device: string): void {
    if ((this.#device ?? device) !== device) void this.end();
    this.#device = device;
  }

  /** Cancels every call and ends the process. A later call starts another. */
  async end(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    if (running) {
      running.child.send('end');
      const timer = setTimeout(() => running.child.kill(), END_MS);
      this.#ending.add(running.exited.then(() => clearTimeout(timer)));
    }
    await Promise.all(this.#ending);
  }

  #start(): Running {
    const caller = new Caller((request) => child.send(request));
    let settle: () => void;
    const exited = new Promise<void>((resolve) => (settle = resolve));
    const child = this.#spawn({
      onReply: (reply) => caller.receive(reply),
      onExit: (how) => {
        if (this.#running?.child === child) this.#running = undefined;
        caller.abandon(
          `The job's process ended unexpectedly (${how}), as happens when memory runs out. ` +
            'Your files and settings are as they were.',
        );
        settle();
      },
    });
    return { child, caller, exited };
  }
}

// Carries the calls of api.ts over anything that passes messages. Both ends are here.
import { problemOf, type Problem } from '../base/errors.js';
import type {
  Answers,
  CallName,
  CallOptions,
  Input,
  Output,
  Reply,
  Request,
  Update,
} from './api.js';

/** A call that the other end refused. */
export class CallError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function problemOfCall(error: unknown): Problem {
  return error instanceof CallError ? error.problem : problemOf(error);
}

interface Waiting {
  request: Request;
  signal?: AbortSignal;
  take(reply: Reply): void;
}

export class Caller {
  readonly #send: (request: Request) => void;
  readonly #waiting = new Map<number, Waiting>();
  #nextId = 0;

  constructor(send: (request: Request) => void) {
    this.#send = send;
  }

  call<Name extends CallName>(
    name: Name,
    input: Input<Name>,
    { signal, onUpdate }: CallOptions<Name> = {},
  ): Promise<Output<Name>> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const id = this.#nextId++;
      const cancel = (): void => this.#send({ id, cancel: true });
      signal?.addEventListener('abort', cancel);
      const take = (reply: Reply): void => {
        if ('update' in reply) return onUpdate?.(reply.update as Update<Name>);
        this.#waiting.delete(id);
        signal?.removeEventListener('abort', cancel);
        return 'problem' in reply
          ? reject(new CallError(reply.problem))
          : resolve(reply.output as Output<Name>);
      };
      const request = { id, name, input };
      this.#waiting.set(id, { request, signal, take });
      this.#send(request);
    });
  }

  receive(reply: Reply): void {
    this.#waiting.get(reply.id)?.take(reply);
  }

  /** Repeats every call that is waiting, in order, as the other end knows nothing of them. */
  resend(): void {
    for (const [id, waiting] of this.#waiting) {
      if (waiting.signal?.aborted) waiting.take({ id, problem: problemOf(waiting.signal.reason) });
      else this.#send(waiting.request);
    }
  }

  /** Fails every call that is waiting, as the other end is gone. */
  abandon(message: string): void {
    for (const [id, waiting] of this.#waiting)
      waiting.take({ id, problem: { kind: 'crash', message, fixes: [] } });
  }
}

export class Answerer<Names extends CallName> {
  readonly #answers: Answers<Names>;
  readonly #send: (reply: Reply) => void;
  readonly #running = new Map<number, { stop: AbortController; done: Promise<void> }>();

  constructor(answers: Answers<Names>, send: (reply: Reply) => void) {
    this.#answers = answers;
    this.#send = send;
  }

  receive(request: Request): void {
    const { id } = request;
    if ('cancel' in request) {
      this.#running.get(id)?.stop.abort();
      return;
    }
    const stop = new AbortController();
    const answer = async (): Promise<unknown> => {
      if (!Object.hasOwn(this.#answers, request.name))
        throw new Error(`There is no call ${request.name}`);
      return this.#answers[request.name as Names](request.input as Input<Names>, {
        signal: stop.signal,
        onUpdate: (update) => this.#send({ id, update }),
      });
    };
    const done = answer()
      .then((output) => this.#send({ id, output }))
      .catch((error: unknown) => this.#send({ id, problem: problemOfCall(error) }))
      .finally(() => this.#running.delete(id));
    this.#running.set(id, { stop, done });
  }

  /** Settles once no call is running. */
  async idle(): Promise<void> {
    await Promise.allSettled([...this.#running.values()].map(({ done }) => done));
  }

  cancelAll(): Promise<void> {
    for (const { stop } of this.#running.values()) stop.abort();
    return this.idle();
  }
}

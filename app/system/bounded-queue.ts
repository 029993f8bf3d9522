import { PassThrough } from 'node:stream';

/**
 * Passes items from a producer loop to a consumer loop. The producer waits while the queue is full.
 */
export class BoundedQueue<Item extends object> implements AsyncIterable<Item> {
  readonly #stream = new PassThrough({ objectMode: true, highWaterMark: 1 });
  #wake?: (taken: boolean) => void;

  constructor() {
    // A stream that is destroyed never calls back for the item that it holds.
    this.#stream.on('close', () => this.#wake?.(false)).on('error', () => undefined);
  }

  /** Resolves to false once the consumer has stopped. */
  give(item: Item): Promise<boolean> {
    return new Promise((resolve) => {
      this.#wake = resolve;
      this.#stream.write(item, (error) => resolve(!error));
    });
  }

  end(): void {
    this.#stream.end();
  }

  /** Makes the consumer's loop throw. */
  abort(): void {
    this.#stream.destroy();
  }

  [Symbol.asyncIterator](): AsyncIterator<Item> {
    return this.#stream[Symbol.asyncIterator]();
  }
}

import { PassThrough } from 'node:stream';

/** Lets one loop feed another, and wait while that is behind. */
export class BoundedQueue<Item extends object> implements AsyncIterable<Item> {
  readonly #stream = new PassThrough({ objectMode: true, highWaterMark: 1 });
  #wake?: (taken: boolean) => void;

  constructor() {
    // A stream that is destroyed never calls back for the item that it holds.
    this.#stream.on('close', () => this.#wake?.(false)).on('error', () => undefined);
  }

  /** False once the other loop has stopped. */
  give(item: Item): Promise<boolean> {
    return new Promise((resolve) => {
      this.#wake = resolve;
      this.#stream.write(item, (error) => resolve(!error));
    });
  }

  end(): void {
    this.#stream.end();
  }

  /** Makes the other loop throw. */
  abort(): void {
    this.#stream.destroy();
  }

  [Symbol.asyncIterator](): AsyncIterator<Item> {
    return this.#stream[Symbol.asyncIterator]();
  }
}

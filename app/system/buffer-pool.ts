/** Reusable buffers of one size. Allocating fresh memory costs more than filling it does. */
export class BufferPool {
  readonly sizeBytes: number;
  readonly #free: ArrayBufferLike[] = [];
  readonly #lent = new WeakSet<ArrayBufferLike>();

  constructor(sizeBytes: number) {
    this.sizeBytes = sizeBytes;
  }

  /** The buffer is not cleared, so it holds whatever its last user left. */
  take(): Buffer {
    const memory = this.#free.pop() ?? Buffer.allocUnsafeSlow(this.sizeBytes).buffer;
    this.#lent.add(memory);
    return Buffer.from(memory);
  }

  /** Takes back the whole buffer that `part` is a view of. Buffers from elsewhere are ignored. */
  give(part: Uint8Array): void {
    if (this.#lent.delete(part.buffer)) this.#free.push(part.buffer);
  }
}

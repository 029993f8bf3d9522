import type { OpenDataset } from '../columns/dataset.js';

/** Shares one data set by reference counting. It is closed when the last holder releases it. */
export class SharedDataset<Data extends OpenDataset> {
  readonly #dataset: Data;
  readonly #holders = new Set<object>([this]);

  constructor(dataset: Data) {
    this.#dataset = dataset;
  }

  /** Returns a new handle, which the caller must close. */
  open(): Data {
    const handle: Data = { ...this.#dataset, close: () => this.#letGo(handle) };
    this.#holders.add(handle);
    return handle;
  }

  /** Releases the creator's own reference. `open` must not be called afterwards. */
  release(): void {
    this.#letGo(this);
  }

  #letGo(holder: object): void {
    if (this.#holders.delete(holder) && this.#holders.size === 0) this.#dataset.close();
  }
}

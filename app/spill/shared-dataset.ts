import type { OpenDataset } from '../columns/dataset.js';

/** Lets several holders use one data set. Its rows are freed when the last has let go. */
export class SharedDataset<Data extends OpenDataset> {
  readonly #dataset: Data;
  readonly #holders = new Set<object>([this]);

  constructor(dataset: Data) {
    this.#dataset = dataset;
  }

  /** The caller closes it. */
  open(): Data {
    const handle: Data = { ...this.#dataset, close: () => this.#letGo(handle) };
    this.#holders.add(handle);
    return handle;
  }

  /** Lets go for whoever made this. Nothing may be opened afterwards. */
  release(): void {
    this.#letGo(this);
  }

  #letGo(holder: object): void {
    if (this.#holders.delete(holder) && this.#holders.size === 0) this.#dataset.close();
  }
}

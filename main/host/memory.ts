// What Hemline remembers between runs.
import { existsSync } from 'node:fs';
import Conf from 'conf';
import envPaths from 'env-paths';

const MOST_RECENT = 8;

export interface Bounds {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Remembered {
  recent: string[][];
  window?: { bounds: Bounds; maximized: boolean };
}

export class Memory {
  readonly folder: string;
  readonly #store: Conf<Remembered>;

  constructor(folder = process.env.HEMLINE_HOME || envPaths('hemline', { suffix: '' }).data) {
    this.folder = folder;
    this.#store = new Conf({ cwd: folder, configName: 'state', clearInvalidConfig: true });
  }

  /** The absolute paths of each opening whose files still exist, the latest first. */
  get recent(): string[][] {
    return this.#store.get('recent', []).filter((paths) => paths.every((path) => existsSync(path)));
  }

  addRecent(paths: string[]): void {
    const others = this.recent.filter((other) => other.join('\0') !== paths.join('\0'));
    this.#store.set('recent', [paths, ...others].slice(0, MOST_RECENT));
  }

  get window(): Remembered['window'] {
    return this.#store.get('window');
  }

  set window(state: NonNullable<Remembered['window']>) {
    this.#store.set('window', state);
  }
}

// What Hemline remembers between runs. It is only a convenience, so a file that cannot be read or
// written stops nothing.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../app/base/errors.js';
import { homeFolder } from '../../app/system/installation.js';

const MOST_RECENT = 8;

const bounds = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() });
const schema = z.object({
  recent: z.array(z.array(z.string())),
  lastFolder: z.string().optional(),
  window: z.object({ bounds, maximized: z.boolean() }).optional(),
});

export type Bounds = z.output<typeof bounds>;
type Remembered = z.output<typeof schema>;

export class Memory {
  readonly folder = homeFolder();
  readonly #file = path.join(this.folder, 'state.json');

  /** The recently opened sets of absolute paths whose files all still exist, most recent first. */
  get recent(): string[][] {
    return this.#read().recent.filter((paths) => paths.every((file) => existsSync(file)));
  }

  addRecent(paths: string[]): void {
    const others = this.recent.filter((other) => other.join('\0') !== paths.join('\0'));
    const lastFolder = paths[0] && path.dirname(paths[0]);
    this.#write({ recent: [paths, ...others].slice(0, MOST_RECENT), lastFolder });
  }

  /** The folder in which something was last opened or chosen, if it still exists. */
  get lastFolder(): string | undefined {
    const { lastFolder } = this.#read();
    return lastFolder && existsSync(lastFolder) ? lastFolder : undefined;
  }

  set lastFolder(lastFolder: string) {
    this.#write({ lastFolder });
  }

  get window(): Remembered['window'] {
    return this.#read().window;
  }

  set window(window: NonNullable<Remembered['window']>) {
    this.#write({ window });
  }

  #read(): Remembered {
    try {
      return schema.parse(JSON.parse(readFileSync(this.#file, 'utf8')));
    } catch {
      return { recent: [] };
    }
  }

  #write(changes: Partial<Remembered>): void {
    try {
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(this.#file, JSON.stringify({ ...this.#read(), ...changes }));
    } catch (error) {
      console.error(`note: recent files are not remembered (${messageOf(error)}).`);
    }
  }
}

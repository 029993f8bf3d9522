// What Hemline remembers between runs. It is only a convenience, so a file that cannot be read or
// written stops nothing.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse, stringify } from 'devalue';
import * as z from 'zod';
import { messageOf } from '../../app/base/errors.js';
import type { HeldOut } from '../../app/config/draft-files.js';
import type { Work } from '../../app/session/api.js';
import { homeFolder } from '../../app/system/installation.js';

const MOST_RECENT = 8;

const bounds = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() });
const schema = z.object({
  recent: z.array(z.array(z.string())),
  /** The splits of the recent entries that hold some of their files out. */
  heldOut: z
    .array(
      z.object({ entry: z.string(), splits: z.array(z.tuple([z.string(), z.array(z.string())])) }),
    )
    .optional(),
  lastFolder: z.string().optional(),
  window: z.object({ bounds, maximized: z.boolean() }).optional(),
});

export type Bounds = z.output<typeof bounds>;
type Remembered = z.output<typeof schema>;

function keyOf(paths: readonly string[]): string {
  return paths.toSorted().join('\0');
}

export class Memory {
  readonly folder = homeFolder();
  readonly #file = path.join(this.folder, 'state.json');
  #hasFailed = false;

  /** The recently opened sets of absolute paths whose files all still exist, most recent first. */
  get recent(): string[][] {
    return this.#read().recent.filter((paths) => paths.every((file) => existsSync(file)));
  }

  addRecent(paths: string[], more: { heldOut?: HeldOut; replaces?: string[] } = {}): void {
    const stale = [keyOf(paths), more.replaces && keyOf(more.replaces)];
    const others = this.recent
      .filter((own) => !stale.includes(keyOf(own)))
      .slice(0, MOST_RECENT - 1);
    const heldOut = (this.#read().heldOut ?? []).filter(({ entry }) =>
      others.some((own) => keyOf(own) === entry),
    );
    if (more.heldOut?.size) heldOut.push({ entry: keyOf(paths), splits: [...more.heldOut] });
    const lastFolder = paths[0] && path.dirname(paths[0]);
    this.#write({ recent: [paths, ...others], heldOut, lastFolder });
  }

  /** The files that were held out when these paths were last open together. */
  heldOutOf(paths: string[]): HeldOut {
    return new Map(this.#read().heldOut?.find(({ entry }) => entry === keyOf(paths))?.splits);
  }

  /** The work that was last kept for a host in `folder`, which its paths are relative to. */
  workIn(folder: string): Work | undefined {
    try {
      return parse(readFileSync(this.#workFile(folder), 'utf8')) as Work;
    } catch {
      return undefined;
    }
  }

  keepWork(folder: string, work: Work): void {
    this.#save(this.#workFile(folder), stringify(work));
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
    this.#save(this.#file, JSON.stringify({ ...this.#read(), ...changes }));
  }

  #workFile(folder: string): string {
    const name = createHash('sha256').update(folder).digest('hex').slice(0, 16);
    return path.join(this.folder, 'work', `${name}.json`);
  }

  /** The file is replaced whole, so a host that is killed meanwhile leaves the earlier one. */
  #save(file: string, text: string): void {
    try {
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(`${file}.${process.pid}`, text, { mode: 0o600 });
      renameSync(`${file}.${process.pid}`, file);
    } catch (error) {
      if (!this.#hasFailed)
        console.error(`note: recent files and settings are not remembered (${messageOf(error)}).`);
      this.#hasFailed = true;
    }
  }
}

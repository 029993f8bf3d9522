import type { Input, Progress } from '../../app/session/api.js';
import type { Spawn } from '../jobs/jobs.js';
import type { Memory } from './memory.js';

/** What the desktop and the server each give to a host. */
export interface Platform {
  /** The working folder of jobs. The window's paths are relative to it. */
  folder: string;
  uploads?: string;
  spawn: Spawn;
  memory: Memory;
  /** What the window is to open first. */
  firstPaths(): string[];
  desktop?: {
    pick(what: Input<'pick'>['what']): Promise<string[]>;
    askWhereToSave(suggested: string): Promise<string | undefined>;
    reveal(file: string): void;
    /** Called with a conversion's progress, and with no argument when the conversion ends. */
    showProgress: (progress?: Progress) => void;
  };
}

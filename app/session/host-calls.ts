// The part of the window's interface that the host answers itself: paths, dialogs and events.
import type { Draft } from '../config/draft.js';
import type { ExampleName } from './example-names.js';

export interface Start {
  version: string;
  folder: string;
  /** What the command line named. */
  paths: string[];
  /** The sets of paths that were opened before, most recent first. */
  recent: string[][];
}

export interface Listing {
  /** Absolute, as are the entries' paths. */
  folder: string;
  parent?: string;
  entries: { name: string; path: string; sizeBytes?: number; isFolder: boolean }[];
  /** How many further entries were omitted from `entries`. */
  more: number;
}

/** Answered by the host's own process. */
export interface HostCalls {
  start: { input: null; output: Start };
  /** Makes settings of files and folders, a pipeline, an output folder, or an example. */
  open: {
    input: { paths: string[] } | { example: ExampleName };
    output: { draft: Draft; fromPipeline: boolean };
  };
  browse: { input: { folder: string }; output: Listing };
  describe: { input: { draft: Draft }; output: { yaml: string; command: string } };
  /** A native dialog, on the desktop. There are no paths if it was dismissed. */
  pick: { input: { what: 'files' | 'folder' }; output: string[] };
  /** Asks where, on the desktop, and writes the pipeline there. */
  save: { input: { draft: Draft }; output: string | undefined };
  /** Like `save`, for the text of an export. */
  saveText: { input: { name: string; text: string }; output: string | undefined };
  reveal: { input: { path: string }; output: void };
}

export type MenuCommand = 'open' | 'open-folder' | 'close' | 'export' | 'convert' | 'undo' | 'redo';

/** Events that the host sends without a request from the window. */
export type HostEvent = { command: MenuCommand } | { open: string[] };

/** What the desktop's preload script gives the page. Messages are text, as over a socket. */
export interface DesktopBridge {
  send(message: string): void;
  listen(listener: (message: string) => void): void;
  /** The path of a dropped File. */
  pathOf(file: unknown): string;
}

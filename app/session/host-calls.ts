// The part of the window's interface that the host answers itself: paths, dialogs and events.
import type { Converted } from '../calls/converted.js';
import type { HeldOut } from '../config/draft-files.js';
import type { Draft } from '../config/draft.js';
import type { Progress } from '../system/job.js';
import type { ExampleName } from './example-names.js';

/** An output folder as it was when the window wrote or opened it. */
export interface Written {
  folder: string;
  /** Differs for another output in the same place. */
  stamp: string;
  /** How long the conversion took, if this window saw it. */
  seconds?: number;
}

/** What a page needs to go on where it left off. */
export interface Work {
  /** The host's `run` and `folder`, and the page's time, when it was saved. */
  run: string;
  folder: string;
  savedAt: number;
  draft?: Draft;
  past: (Draft | undefined)[];
  future: (Draft | undefined)[];
  /** The fingerprint of the pipeline that was opened last. */
  pipeline?: string;
  /** The id of the conversion that was running. */
  conversion?: string;
  written?: Written;
  showsResult?: boolean;
}

export interface Start {
  version: string;
  /** Differs each time that the host is started. */
  run: string;
  folder: string;
  /** What the command line named. */
  paths: string[];
  /** The sets of paths that were opened before, most recent first. */
  recent: string[][];
  /** The latest work of any page in this folder, perhaps from an earlier release. */
  work?: Work;
  /** Those that are running, oldest first. */
  conversions: { id: string; draft: Draft }[];
}

export interface Listing {
  /** Absolute, as are the entries' paths. */
  folder: string;
  parent?: string;
  entries: { name: string; path: string; sizeBytes?: number; isFolder: boolean }[];
  /** How many further entries were omitted from `entries`. */
  more: number;
}

/** Answered by the job process, apart from the rows that it keeps. */
export interface TrialCalls {
  /**
   * Gives the files of `fresh` those settings of `before` that still apply. `lastRead` has the
   * files to compare with if those of `before` cannot be read.
   */
  carry: {
    input: { before: Draft; fresh: Draft; lastRead?: Draft };
    output: {
      draft: Draft;
      /** `related` files have at least half of the earlier columns. */
      likeness: 'same' | 'related' | 'unrelated' | 'unknown';
      /** The new columns that `columns` leaves out. */
      leftOut: string[];
    };
  };
  /** How many rows skipping the bad ones would leave out. */
  skipped: { input: { draft: Draft }; output: { skipped: number; of: number } };
}

/** Answered by the host's own process. */
export interface HostCalls extends TrialCalls {
  start: { input: null; output: Start };
  keep: { input: { work: Work }; output: void };
  /**
   * What the host adds to the job's `convert`. The conversion is the host's and goes on without its
   * caller, until `cancel` names its `id`. A second call with that id joins the first.
   */
  convert: { input: { id?: string }; output: { seconds?: number } };
  /** Watches a conversion that another page began, or gives its outcome if it has ended. */
  rejoin: { input: { id: string }; update: Progress; output: Converted & { seconds?: number } };
  cancel: { input: { id: string }; output: void };
  /** What an output folder holds now. */
  result: { input: { folder: string }; output: Converted };
  /** Fails if a path names nothing. Gives the paths as the window shows them. */
  locate: { input: { paths: string[] }; output: string[] };
  /** Those of the paths that are copies, which a browser has uploaded. */
  uploaded: { input: { paths: string[] }; output: string[] };
  /** Lists files that could be read among the recent ones, in the place of the entry `replaces`. */
  remember: { input: { paths: string[]; heldOut: HeldOut; replaces?: string[] }; output: void };
  /** Makes settings of files and folders, a pipeline, an output folder, or an example. */
  open: {
    input: { paths: string[] } | { example: ExampleName };
    /** `result` is the output folder that was opened, unless it was for other data. */
    output: { draft: Draft; fromPipeline: boolean; result?: string };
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

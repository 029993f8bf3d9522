// The one table of calls and events between a window and its host. It holds only types, and all of
// them are plain data. A path is relative to the host's folder where it lies inside that.
import type { Problem } from '../base/errors.js';
import type { Converted } from '../calls/convert.js';
import type { Health } from '../calls/doctor.js';
import type { Exported, ExportKind } from '../calls/export.js';
import type { Suggested, SuggestSettings } from '../calls/suggest.js';
import type { Verified } from '../calls/verify.js';
import type { StepLedger } from '../columns/dataset.js';
import type { Size } from '../columns/images.js';
import type { LengthSpan, Notice, RowFilter } from '../config/advice.js';
import type { Draft } from '../config/draft.js';
import type { StepItem } from '../config/step-item.js';
import type { Assessment } from '../plan/assess.js';
import type { Plan } from '../plan/types.js';
import type { DistinctShapes } from '../profile/distinct-shapes.js';
import type { Profile } from '../profile/profile.js';
import type { FormEdits, StepForm } from '../steps/form/step-form.js';
import type { StepView } from '../steps/run.js';
import type { Progress } from '../system/job.js';
import type { HostCalls } from './host-calls.js';

export type * from './example-names.js';
export type * from './host-calls.js';
export type { Converted, ExportKind, FormEdits, Health, Progress, StepForm, Verified };

/** A small copy of an image. Its size and its boxes are in the pixels of the image itself. */
export interface Thumbnail extends Size {
  small: Size & { rgb: Uint8Array };
  boxes: { corners: number[]; name: string }[];
}

/** A sequence of numbers, as a line or a row of pixels for each of some of its features. */
export interface CellChart {
  kind: 'lines' | 'picture';
  /** How many it has in all. */
  features: number;
  /** From 1 for the lowest number to 255 for the highest. 0 stands for a gap. */
  series: Uint8Array[];
}

export interface RowCell {
  text: string;
  shape?: number[];
  /** Token ids as text, where that was asked for. */
  parts?: { text: string; isTrained: boolean }[];
  thumbnail?: Thumbnail;
  chart?: CellChart;
}

export interface RowPage {
  /** How many rows pass the filter. */
  total: number;
  start: number;
  pageRows: number;
  columns: string[];
  /** How many further columns were omitted from `columns`. */
  moreColumns: number;
  rows: { file: string; place: string; cells: RowCell[] }[];
}

/** What one item of `steps` did. */
export interface StepResult {
  ledger: StepLedger;
  /** The start of each setting's text, with what the step chose and learned. */
  chosen: Map<string, string>;
  /** The columns whose values it made or reshaped. */
  changed: string[];
}

/** A point among the steps or, without `after`, their result, in all the rows or in the sample. */
export interface RowsAt extends Partial<StepView> {
  isSample?: boolean;
}

/** A summary of the rows that have been read. It includes columns deselected after the read. */
export interface Overview {
  profile: Profile;
  /** How many axes each column that was read has, before any step. */
  sourceRanks: Map<string, number>;
  /** The columns that were left out before they were read. */
  leftOut: string[];
  files: { count: number; sizeBytes: number };
  /** The column that losses are counted by. */
  label?: string;
  /** Where the tensor transforms ran. */
  tensors?: { backend: string; device: string };
  steps?: StepResult[];
  /** The steps have had only this many rows, from the start of the files. */
  sampleRows?: number;
  /** Some column holds token ids, which can be shown as text. */
  hasTokens: boolean;
  firstRows?: RowPage;
  notices: Notice[];
}

export interface WholeOverview extends Overview {
  /**
   * The distinct row shapes, if they are few enough for the window to replan on every mouse move.
   */
  structure?: DistinctShapes;
  valueBytes: Map<string, number>;
  /** Changes when any of the files does. */
  stamp: string;
}

/** One list of a record, along the column's last padded axis. */
export interface BatchLine {
  /** The items that are cut before and after the kept ones. */
  before: number;
  kept: number;
  after: number;
  /** The whole line is padding, or is cut, on an outer axis. */
  outcome?: 'padding' | 'cut';
  /** The text of the first few kept items. */
  texts: string[];
  /** In a pack, the sequences that the kept items belong to. */
  segments?: { length: number; place: string; text: string }[];
}

export interface BatchPicture {
  /** The records in this split and bucket. */
  total: number;
  /** The length of each line with its padding. Null under `ragged`. */
  width: number | null;
  padSide: 'left' | 'right';
  padText: string;
  /** The size that images are padded to. */
  frame?: Size;
  records: {
    place: string;
    lines: BatchLine[];
    moreLines: number;
    /** For a column of images: the whole one, and the part of it that the record keeps. */
    image?: { thumbnail: Thumbnail; kept: Size & { top: number; left: number } };
  }[];
}

/** Answered by the job process, which keeps the rows that it read last. */
export interface JobCalls {
  /** Previews the first rows of sources that may still be uploading. Undefined if unreadable. */
  peek: { input: { sources: string[] }; output: Overview | undefined };
  /** The jobs that the sources seem to be for. It reads its own sample, and keeps no rows. */
  suggest: { input: SuggestSettings; output: Suggested };
  read: {
    input: { draft: Draft };
    /** `running` names the step that is running. */
    update: { progress: Progress; running?: string; overview?: Overview };
    output: WholeOverview;
  };
  /** Stops reading, and frees the rows. */
  release: { input: null; output: void };
  assess: { input: { draft: Draft }; output: Assessment };
  losses: { input: { draft: Draft }; output: Plan['losses'] };
  /** With `at`, the filter `skipped` gives the bad rows of the step before that point. */
  rows: {
    input: { draft: Draft; filter: RowFilter; start: number; asText?: boolean; at?: RowsAt };
    output: RowPage;
  };
  /** It answers also where a later step fails. */
  overviewAt: { input: { draft: Draft; at: RowsAt }; output: Overview };
  stepKinds: { input: null; output: { kind: string; summary: string }[] };
  /** For a new step, `item` is the name of its kind. */
  stepForm: { input: { item: StepItem; edits?: FormEdits }; output: StepForm };
  /** Counts the rows in each pair of spans, by x and then by y. */
  joint: { input: { draft: Draft; x: LengthSpan[]; y: LengthSpan[] }; output: number[][] };
  /** The batch at `index` that the loader gives, unshuffled, for one bucket of the first split. */
  batch: {
    input: { draft: Draft; column: string; bucket: number; size: number; index: number };
    output: BatchPicture;
  };
  /** Fails if the files have changed since `stamp`, because the user approved the old figures. */
  convert: { input: { draft: Draft; stamp?: string }; update: Progress; output: Converted };
  verify: {
    input: { folder: string; againstSource?: boolean; python?: boolean };
    update: Progress;
    output: Verified;
  };
  /** Makes an export from the pipeline of an output folder. */
  export: { input: { kind: ExportKind; folder: string }; output: Exported & { notices: string[] } };
  doctor: { input: { full?: boolean } | null; update: Progress; output: Health };
}

export type Calls = HostCalls & JobCalls;
export type CallName = keyof Calls;
export type Input<Name extends CallName> = Calls[Name]['input'];
export type Output<Name extends CallName> = Calls[Name]['output'];
export type Update<Name extends CallName> = Calls[Name] extends { update: infer Each }
  ? Each
  : never;

export interface CallOptions<Name extends CallName> {
  /** Cancels the call. Its promise settles once the other end has cleaned up. */
  signal?: AbortSignal;
  onUpdate?: (update: Update<Name>) => void;
}

/** The handlers for a set of calls, whether they run in this process or forward to another. */
export type Answers<Names extends CallName> = {
  [Name in Names]: (
    input: Input<Name>,
    options: CallOptions<Name>,
  ) => Output<Name> | Promise<Output<Name>>;
};

export type Request = { id: number; name: CallName; input: unknown } | { id: number; cancel: true };

export type Reply =
  | { id: number; update: unknown }
  | { id: number; output: unknown }
  | { id: number; problem: Problem };

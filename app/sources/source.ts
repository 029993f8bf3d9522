import type { Origin } from '../columns/origin.js';
import type { Traits } from '../columns/traits.js';
import type { Config } from '../config/schema.js';
import type { Format } from '../config/values.js';
import type { FileBytes } from '../system/file-bytes.js';
import type { Job } from '../system/job.js';
import type { Parsed, ReadOptions, RowFault } from '../system/native.js';
import type { MediaFiles } from './media/media-files.js';

export interface SourceFile {
  path: string;
  sizeBytes: number;
  split: string;
  /** The format that the folder's metadata declares, if any. */
  format?: Format;
  /** Each split has just one file. */
  lone: boolean;
  /** The columns that the names of its folders give, with their values as text. */
  partitions?: ReadonlyMap<string, string>;
  /** Where the file holds several splits: the keys of this one, and the column that each gives. */
  keys?: ReadonlyMap<string, string>;
}

/** Rows whose boundaries are known but which are not yet parsed. Parsing can run on any thread. */
export interface Chunk {
  rows: number;
  origin: Origin;
  /** How far into the file reading has come, for progress. */
  readBytes: number;
  /** Given where the file states its number of rows: how many lie before this chunk, and in all. */
  fileRows?: { before: number; total: number };
  /** May be called again, to leave out more rows or with other hints. */
  parse(options: ReadOptions): Promise<Parsed>;
  /** Its format gives every row of a file the same columns, as a header or a schema does. */
  hasAllColumns?: boolean;
  /**
   * The parsed values share memory with nothing else, so the batch that gets them may free them.
   */
  freshValues?: boolean;
  /** It is several times the usual size, so few such chunks are parsed at once. */
  isLarge?: boolean;
  /** What the file states of its columns, by their names. */
  traits?: ReadonlyMap<string, Traits>;
  /** The line of a fault, where a row takes several. */
  lineOf?(fault: RowFault): number | undefined;
  /** Frees the chunk's memory without waiting for garbage collection. It is unusable afterwards. */
  release?(): void;
}

export interface Reading {
  file: SourceFile;
  bytes: FileBytes;
  config: Config;
  job: Job;
  clips: MediaFiles;
  /** A reader that gives `fileRows` may pass over this share of the file's rows, from its start. */
  unwantedShare?: number;
  /** The chunks will not be parsed, so they need only have the right number of rows. */
  countsOnly?: boolean;
}

export interface SourceKind {
  formats: readonly Format[];
  /** Whether the file is of this kind, by its first bytes and, failing that, its name. */
  detect(head: Buffer, path: string, edition?: number): boolean;
  read(reading: Reading): AsyncIterable<Chunk>;
}

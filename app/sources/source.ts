import type { Origin } from '../columns/origin.js';
import type { Config } from '../config/schema.js';
import type { Format } from '../config/values.js';
import type { FileBytes } from '../system/file-bytes.js';
import type { Job } from '../system/job.js';
import type { Parsed, ReadOptions, RowFault } from '../system/native.js';
import type { Clips } from './audio/clips.js';

export interface SourceFile {
  path: string;
  sizeBytes: number;
  split: string;
  /** What its folder says that it is. */
  format?: Format;
  /** Each split has just one file. */
  lone: boolean;
}

/** Rows that have been told apart but not yet parsed, which can be done on any thread. */
export interface Chunk {
  rows: number;
  origin: Origin;
  /** How far into the file reading has come, for progress. */
  readBytes: number;
  /** May be called again, to leave out more rows or with other hints. */
  parse(options: ReadOptions): Promise<Parsed>;
  /** Its format gives every row of a file the same columns, as a header or a schema does. */
  hasAllColumns?: boolean;
  /** Once its rows are in a batch, nothing else holds the memory of their values. */
  freshValues?: boolean;
  /** The line of a fault, where a row takes several. */
  lineOf?(fault: RowFault): number | undefined;
  /** Frees its memory, sooner than the garbage collector would. Nothing is asked of it after this. */
  release?(): void;
}

export interface Reading {
  file: SourceFile;
  bytes: FileBytes;
  config: Config;
  job: Job;
  clips: Clips;
}

export interface SourceKind {
  formats: readonly Format[];
  /** Whether the file is of this kind, by its first bytes and, failing that, its name. */
  detect(head: Buffer, path: string): boolean;
  read(reading: Reading): AsyncIterable<Chunk>;
}

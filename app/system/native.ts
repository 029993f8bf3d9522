// The one module that loads the addon. native/src/addon.cc is the other side.
import { createRequire } from 'node:module';
import { DataError, reasonOf } from '../base/errors.js';
import type { Column, Level } from '../columns/batch.js';
import type { Dtype, Encoding } from '../columns/dtype.js';
import type { Values } from '../columns/values.js';
import { addonFile } from './addon-file.js';
import { isInstalledApp } from './installation.js';

export interface Hint {
  name: string;
  /** The dtype that was asked for. In text it decides between a string and a number. */
  dtype?: Dtype;
  /** Values must not be converted between string, number and bool in order to fit `dtype`. */
  keepsKind?: boolean;
  /** Other rows held plain text or bytes, so these are not guessed to be numbers or tensors. */
  plain?: boolean;
  /** Cells and bytes are kept exactly as they are, with no attempt to parse them. */
  verbatim?: boolean;
}

export interface ReadOptions {
  wanted?: readonly string[];
  hints: readonly Hint[];
  skippedRows?: Int32Array;
}

/** A column as one chunk shows it, before its type is settled by all the rows. */
export interface ParsedColumn extends Omit<Column, 'dtype'> {
  /**
   * `null` if no value reveals a type. A `struct` is a placeholder for the parent of some fields.
   */
  dtype: Dtype | 'null' | 'struct';
  /** Present where the numbers were text, and so have no declared dtype. */
  written?: { float32Changes: number; inexactInts: boolean };
  /** Whether a cell or bytes were read as a number or tensor, or kept as they are. */
  reading?: 'guessed' | 'plain';
  /** Every value was a one-item list, so later rows may still show that the column holds lists. */
  single?: boolean;
}

export interface RowFault {
  // prettier-ignore
  kind:
    | 'mixed' | 'axes' | 'misfit' | 'range' | 'duplicate' | 'limit' | 'json' | 'encoding'
    | 'tuple' | 'list' | 'stray-list' | 'elided' | 'message' | 'cells' | 'columns' | 'unlisted' | 'no-file'
    | 'time-unit' | 'class-id' | 'outvoted' | 'point' | 'letters' | 'fields' | 'annotation';
  row: number;
  column?: string;
  found: string;
  expected: string;
  offsetBytes?: number;
}

/** The columns leave out the skipped rows and those with a fault. */
export interface Parsed {
  columns: ParsedColumn[];
  faults: RowFault[];
  unwanted: string[];
}

/** How a table's text divides into cells. */
export interface Dialect {
  delimiter: string;
  quotes: boolean;
  lineEnd: '\n' | '\r';
  /** A space follows each delimiter, and is no part of the cell. */
  isSpaced?: boolean;
  /** Any run of spaces parts two cells, so no cell is empty. */
  isAligned?: boolean;
  /** The cell at this place takes the rest of its line, just as it is written. */
  restAt?: number;
}

export interface TableFormat {
  dialect: Dialect;
  /** The columns to read, and the place of each in a row. */
  names: readonly string[];
  kept: Int32Array;
  /** The cells that stand for null. */
  missing: readonly string[];
  hasDecimalCommas: boolean;
  /** All the cells of a line make one list, in the one column. */
  isListALine: boolean;
}

export interface TableRows {
  /** Where each row starts, and the end of the last; and the line of each of those places. */
  starts: Int32Array;
  lines: Float64Array;
  /** The rows that are blank, badly quoted, of another shape, or perhaps the header again. */
  unusual: Int32Array;
}

/**
 * The cells of some records. `runs` holds pairs (start, count) in `values`, where a start of -1
 * stands for `count` cells of `fill`. Record r has the runs from firstRuns[r] to firstRuns[r + 1].
 */
export interface Cells {
  values: Values;
  fill: Values;
  runs: Int32Array;
  firstRuns: Int32Array;
}

export interface FeatureColumn extends Cells {
  key: string;
  encoding: Encoding;
  /** For `raw`: the cells in each string. Without it, a record's cells are one string. */
  cellsPerString?: number;
}

export interface Summary {
  /** Of the finite values. Beyond 2^53 they are rounded. */
  min: number;
  max: number;
  nans: number;
  infinities: number;
  belowFloat32: number;
}

/** `LogMel` in native/src/log-mel.h explains these. */
export interface LogMelSettings {
  window: Float32Array;
  stride: number;
  weights: Float32Array;
  bands: number;
  isSquared: boolean;
  floor: number;
}

interface HeldRows {
  rows: number;
  sizeBytes: number;
}

/**
 * A call that returns a promise runs on its own thread, and its arguments must stay unchanged until
 * it settles. `spans` hold the start and end of each row.
 */
interface Addon {
  crc32cKind: string;
  simdjsonKind: string;
  crc32c(bytes: Uint8Array, before?: number): number;
  crc32cPortable(bytes: Uint8Array, before?: number): number;
  splitFrames(bytes: Uint8Array): {
    spans: Int32Array;
    consumed: number;
    nextPayloadBytes: number;
    damage?: 'length' | 'payload';
  };
  /**
   * The trimmed spans of the non-blank lines, and each one's line number from 0. `count` includes
   * the blank lines.
   */
  splitLines(
    text: Uint8Array,
    ending: number,
  ): { spans: Int32Array; lines: Int32Array; count: number };
  splitJsonItems(
    text: Uint8Array,
    bare: boolean,
  ): {
    spans: Int32Array;
    lines: Int32Array;
    consumed: number;
    consumedLines: number;
    closer?: string;
  };
  parseJsonRows(
    text: Uint8Array,
    options: ReadOptions,
    spans: Int32Array,
    tupleKeys: readonly string[],
  ): Promise<Parsed>;
  /** A `width` of 0 takes any. Unless `isWhole`, a last row with an open quote is left out. */
  findTableRows(
    text: Uint8Array,
    dialect: Dialect,
    shape: { width: number; unused: Int32Array; firstHeading?: Uint8Array },
    isWhole: boolean,
    firstLine: number,
  ): TableRows;
  /** `rows` has three numbers for each: its cells, its end, and 1 for an open quote or 2 for a broken one. */
  splitTableRows(
    text: Uint8Array,
    dialect: Dialect,
  ): { cells: Buffer; offsets: Int32Array; rows: Int32Array };
  parseTable(
    text: Uint8Array,
    options: ReadOptions,
    starts: Int32Array,
    format: TableFormat,
  ): Promise<Parsed>;
  /** `text` holds the cells row by row, each ended by a zero byte. */
  parseCells(text: Uint8Array, options: ReadOptions, names: readonly string[]): Promise<Parsed>;
  decodeExamples(
    bytes: Uint8Array,
    options: ReadOptions,
    spans: Int32Array,
    asStored: boolean,
  ): Promise<Parsed>;
  /**
   * Writes the records at the start of `buffer`. If they do not fit, they are returned in `bytes`.
   */
  encodeExamples(
    features: readonly FeatureColumn[],
    records: number,
    buffer?: Uint8Array,
  ): Promise<{ bytes?: Buffer; offsets: Int32Array }>;
  /**
   * Copies the pieces that `order` names into `buffer`, end to end, and returns their offsets
   * there.
   */
  gatherPieces(
    bytes: Uint8Array,
    offsets: Int32Array,
    order: Int32Array,
    buffer: Uint8Array,
  ): Int32Array;
  /** Copies the items from each of `starts` to before its end into `buffer`, end to end. */
  gatherRanges(
    bytes: Uint8Array,
    itemBytes: number,
    starts: Int32Array,
    ends: Int32Array,
    buffer: Uint8Array,
  ): void;
  /** Copies the items that `order` names into `buffer`. An item has 1, 2, 4 or 8 bytes. */
  gatherItems(bytes: Uint8Array, itemBytes: number, order: Int32Array, buffer: Uint8Array): void;
  /** app/media/resize.ts wraps it. */
  resizePixels(
    pixels: Uint8Array,
    width: number,
    channels: number,
    across: Record<'firsts' | 'weights', Int32Array>,
    down: Record<'firsts' | 'weights', Int32Array>,
    buffer: Uint8Array,
  ): Promise<void>;
  /** Fills `out` with the bands of the first frames of `samples`. */
  computeLogMel(samples: Float32Array, settings: LogMelSettings, out: Float32Array): Promise<void>;
  /** `ColumnReader` in app/sources/parquet wraps these four. */
  openParquetColumn(leaf: {
    widthBytes: number;
    isUtf8: boolean;
    itemLevels: Uint8Array;
    valueLevel: number;
  }): object;
  addParquetPages(column: object, bytes: Uint8Array, pages: Int32Array): Promise<HeldRows>;
  takeParquetRows(
    column: object,
    rows: number,
  ): Omit<Values, 'dtype'> & { levels: Level[]; valid?: Uint8Array; left: HeldRows };
  closeParquetColumn(column: object): void;
  /** The rows' indices, sorted by their first word, then by the next. Equal rows keep their order. */
  orderByWords(words: readonly Int32Array[]): Int32Array;
  /** `KeyTable` in app/spill wraps these four. */
  openKeyTable(): object;
  numberKeys(
    table: object,
    bytes: Uint8Array,
    offsets: Int32Array,
    valid?: Uint8Array,
  ): { numbers: Int32Array; count: number; sizeBytes: number };
  findKeys(table: object, bytes: Uint8Array, offsets: Int32Array): Int32Array;
  emptyKeyTable(table: object): void;
  /** The indices of the pieces, sorted by their bytes. Equal pieces keep their order. */
  orderPieces(bytes: Uint8Array, offsets: Int32Array): Int32Array;
  /** Frees `memory` at once, and leaves every view of it empty. No thread may be using it. */
  free(memory: ArrayBufferLike): void;
  /**
   * Makes glibc reuse large blocks between threads, instead of asking the system for fresh pages.
   * This affects the whole process, so call it only in a process that exits when its job ends.
   */
  keepFreedMemory(): void;
  castValues(values: Values, to: Dtype): { data: Uint8Array; misfits: Int32Array; rounded: number };
  summarizeValues(values: Values, valid?: Uint8Array): Summary;
  /** How many float64 values would print with other digits as float32. */
  countFloat32Changes(data: Uint8Array, valid?: Uint8Array): number;
  containsValue(values: Values, valid: Uint8Array | undefined, encoded: Uint8Array): boolean;
  joinDuckStrings(
    entries: Uint8Array,
    valid?: Uint8Array,
  ): { data: Uint8Array; offsets: Int32Array };
}

let addon: Addon | undefined;

export function native(): Addon {
  if (addon) return addon;
  const file = addonFile();
  try {
    return (addon = createRequire(import.meta.url)(file) as Addon);
  } catch (error) {
    const remedy = isInstalledApp
      ? 'Install the app again.'
      : `Delete ${file}, and the next command compiles it for this machine.`;
    throw new DataError(`Hemline's addon did not load (${reasonOf(error)}). ${remedy}`);
  }
}

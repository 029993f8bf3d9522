// Clips or images as rows. A column holds each file's path, which a step then decodes.
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { DataError } from '../../base/errors.js';
import { counted, quoted } from '../../base/wording.js';
import type { Config } from '../../config/schema.js';
import { TABLE_SETTINGS } from '../../config/settings/reading.js';
import { Job } from '../../system/job.js';
import type { RowFault } from '../../system/native.js';
import type { Cell } from '../../values/cell.js';
import { folderLabels } from '../files/folder-labels.js';
import { objectText, parseJsonTexts } from '../json/from-text.js';
import type { Chunk, SourceFile } from '../source.js';
import { MEDIA, type Medium } from './media.js';

const TABLE_NAMES = ['csv', 'tsv', 'jsonl', 'json', 'parquet'].map(
  (ending) => `metadata.${ending}`,
);
const NAME_COLUMNS = [
  'file_name',
  'filename',
  'file',
  'path',
  'fname',
  'id',
  'image',
  'image_id',
  'column0',
];
/** How many folders above a file its metadata file may be. */
const TABLE_LEVELS = 3;

/**
 * Reads the rows of a metadata table, with each cell's value and JSON text. It is passed in to
 * avoid an import cycle with the table readers.
 */
export type ReadTable = (file: string, dialect: TableDialect, job: Job) => Promise<TableRow[]>;

type TableDialect = Pick<Config, (typeof TABLE_SETTINGS)[number] | 'edition'>;

interface TableRow {
  place: string;
  cells: Map<string, { value: Cell; json: string }>;
}

interface Table {
  file: string;
  /** Keyed by the file's absolute path or, if the table gives no folder, by its file stem. */
  rows: Map<string, { place: string; name: string; members: [string, string][]; used: boolean }>;
}

/**
 * Makes rows of one job's clips or images, adding columns from metadata tables or labels from folder names.
 */
export class MediaFiles {
  readonly #medium: Medium;
  readonly #labelOf?: (file: string) => string;
  readonly #config: Config;
  readonly #job: Job;
  readonly #readTable: ReadTable;
  readonly #tables = new Map<string, Promise<Table> | undefined>();

  constructor(
    medium: Medium,
    files: readonly SourceFile[],
    config: Config,
    job: Job,
    readTable: ReadTable,
  ) {
    const paths = files
      .map((file) => file.path)
      .filter((file) => MEDIA[medium].name.test(file) || config.format === 'images');
    this.#medium = medium;
    this.#labelOf = folderLabels(paths, config);
    this.#config = config;
    this.#job = job;
    this.#readTable = readTable;
  }

  async chunk(files: readonly SourceFile[]): Promise<Chunk> {
    const faults: RowFault[] = [];
    const texts: string[] = [];
    for (const [row, { path: file }] of files.entries()) {
      const absolute = path.resolve(file);
      const table = await this.#tableFor(path.dirname(absolute), TABLE_LEVELS);
      const entry = table?.rows.get(absolute) ?? table?.rows.get(this.#stemOf(file));
      if (entry) entry.used = true;
      else if (table)
        faults.push({
          kind: 'unlisted',
          row,
          found: MEDIA[this.#medium].noun,
          expected: table.file,
        });
      const label = table ? undefined : this.#labelOf?.(file);
      texts.push(
        objectText([
          [this.#medium, JSON.stringify(absolute)],
          ...(label === undefined ? [] : [['label', JSON.stringify(label)] as const]),
          ...(entry?.members ?? []),
        ]),
      );
    }
    return {
      rows: files.length,
      origin: { file: files[0]!.path, files: files.map((file) => file.path) },
      readBytes: files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0),
      async parse(options) {
        const skippedRows = Int32Array.from([
          ...(options.skippedRows ?? []),
          ...faults.map(({ row }) => row),
        ]);
        const parsed = await parseJsonTexts(texts, { ...options, skippedRows });
        return { ...parsed, faults: [...faults, ...parsed.faults] };
      },
    };
  }

  /**
   * Handles the metadata rows that matched no file. A row whose file does not exist is a bad row. A
   * row whose file exists but is not among the sources only causes a notice.
   */
  async *missing(job: Job): AsyncGenerator<Chunk> {
    const { noun } = MEDIA[this.#medium];
    const tables = await Promise.all([...this.#tables.values()].filter((own) => own !== undefined));
    for (const { file, rows } of new Set(tables)) {
      const unused = [...rows].filter(([, { used }]) => !used);
      if (unused.length === 0) continue;
      const present = new Set(
        readdirSync(path.dirname(file), { recursive: true, encoding: 'utf8' }).map((own) =>
          this.#stemOf(own),
        ),
      );
      const gone = unused.filter(([key]) =>
        path.isAbsolute(key) ? !existsSync(key) : !present.has(key),
      );
      if (unused.length > gone.length)
        job.notice(
          `Left out ${counted(unused.length - gone.length, 'row')} of ${file}, whose ${noun}s are not among the sources.`,
        );
      const faults = gone.map(([, { name }], row): RowFault => ({
        kind: 'no-file',
        row,
        found: name,
        expected: noun,
      }));
      const origin = { file, files: gone.map(([, { place }]) => place) };
      if (gone.length > 0)
        yield {
          rows: gone.length,
          origin,
          readBytes: 0,
          parse: () => Promise.resolve({ columns: [], faults, unwanted: [] }),
        };
    }
  }

  #stemOf(file: string): string {
    return path.basename(file).replace(MEDIA[this.#medium].name, '');
  }

  #tableFor(folder: string, levels: number): Promise<Table> | undefined {
    if (!this.#tables.has(folder)) {
      const file = TABLE_NAMES.map((name) => path.join(folder, name)).find(
        (own) => existsSync(own) && statSync(own).isFile(),
      );
      if (file) this.#tables.set(folder, this.#load(file));
      else if (levels === TABLE_LEVELS)
        this.#tables.set(folder, this.#tableFor(path.dirname(folder), levels - 1));
      else return levels > 1 ? this.#tableFor(path.dirname(folder), levels - 1) : undefined;
    }
    return this.#tables.get(folder);
  }

  /**
   * LJSpeech's table has no header and no quoting, and its first column names the clips. So a table
   * that shows no column for the names is read again in that way, as far as the settings allow.
   */
  async #rowsOf(file: string): Promise<TableRow[]> {
    const { header, quotes, edition } = this.#config;
    const settings = TABLE_SETTINGS.map((key) => [key, this.#config[key]]);
    const given = { ...Object.fromEntries(settings), edition } as TableDialect;
    const readings = [given];
    if (file.endsWith('sv') && !header)
      readings.push({ ...given, header: false, quotes: quotes ?? false });
    let failure: DataError | undefined;
    for (const dialect of readings) {
      const trial = new Job();
      try {
        const rows = await this.#readTable(file, dialect, trial);
        const { cells } = rows[0]!;
        if (!NAME_COLUMNS.some((name) => cells.has(name)) && dialect !== readings.at(-1)) continue;
        // A table that failed although it has a header must not pass with that header as a row.
        if (failure && NAME_COLUMNS.includes(cells.get('column0')?.value as string)) break;
        for (const notice of trial.advice) this.#job.notice(notice);
        return rows;
      } catch (error) {
        if (!(error instanceof DataError)) throw error;
        failure ??= error;
      }
    }
    throw failure!;
  }

  async #load(file: string): Promise<Table> {
    const rows = await this.#rowsOf(file);
    const key = NAME_COLUMNS.find((name) => rows[0]!.cells.has(name)) ?? this.#config.names?.[0];
    if (!key)
      throw new DataError(
        `${file} has no column file_name, to say which ${MEDIA[this.#medium].noun} each row is of. Add one, or move the file away.`,
      );
    const table: Table = { file, rows: new Map() };
    for (const { place, cells } of rows) {
      const given = cells.get(key)!.json.startsWith('"')
        ? (cells.get(key)!.value as string)
        : cells.get(key)!.json;
      const hasFolder = /[/\\]/.test(given) || existsSync(path.join(path.dirname(file), given));
      const named = hasFolder
        ? path.resolve(path.dirname(file), given.replaceAll('\\', '/'))
        : this.#stemOf(given);
      if (table.rows.has(named))
        throw new DataError(`${place}: ${quoted(given)} is listed twice. Keep one of its rows.`);
      const members = [...cells]
        .filter(([name]) => name !== key && name !== this.#medium)
        .map(([name, { json }]): [string, string] => [name, json]);
      table.rows.set(named, { place, name: path.basename(given), members, used: false });
    }
    return table;
  }
}

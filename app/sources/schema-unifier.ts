// Gives all the chunks one schema. Chunks are parsed in parallel, so each infers its types alone.
// They are unified here in order, and the result is what reading row by row would give.
import { DataError } from '../base/errors.js';
import { quoted } from '../base/wording.js';
import { isFloat } from '../columns/dtype.js';
import { isSelected } from '../columns/names.js';
import { originOfRows, placeOf, type Origin } from '../columns/origin.js';
import { countUp } from '../columns/vectors.js';
import type { Config } from '../config/schema.js';
import type { Hint, Parsed, ParsedColumn, ReadOptions, RowFault } from '../system/native.js';
import { retype, type Retyped } from '../values/asked-dtype.js';
import { ColumnType } from '../values/column-type.js';
import { checkColumnCount, describeFault, MOST_COLUMNS } from './row-fault.js';
import type { Chunk } from './source.js';
import { TraitUnifier } from './trait-unifier.js';
import { ReadAgain, type TypeOverrides } from './type-overrides.js';

export interface UnifiedChunk {
  rows: number;
  origin: Origin;
  columns: ParsedColumn[];
  /** In the order of their rows, which are numbered as in the chunk. */
  faults: RowFault[];
}

export class SchemaUnifier {
  readonly types = new Map<string, ColumnType>();
  readonly unwanted = new Set<string>();
  readonly traits: TraitUnifier;
  readonly #config: Config;
  readonly #overrides: TypeOverrides;
  /** Floats from text stay float64 whatever dtype is asked, since steps need all their digits. */
  readonly keepsDigits: boolean;

  constructor(config: Config, overrides: TypeOverrides, keepsDigits = false) {
    this.keepsDigits = keepsDigits;
    this.traits = new TraitUnifier(config, overrides);
    this.#config = config;
    this.#overrides = overrides;
  }

  readOptions(skipped: readonly RowFault[] = []): ReadOptions {
    const { columns, verbatim, detected } = this.#config;
    const { plain, dtypes } = this.#overrides;
    const hints = [...new Set([...dtypes.keys(), ...plain, ...verbatim])].map((name): Hint => ({
      name,
      dtype: this.keepsDigits && isFloat(dtypes.get(name) ?? '') ? 'float64' : dtypes.get(name),
      keepsKind: detected.includes(name) || !this.#config.dtype.has(name),
      plain: plain.has(name),
      verbatim: verbatim.includes(name),
    }));
    return { wanted: columns, hints, skippedRows: Int32Array.from(skipped, ({ row }) => row) };
  }

  /** `first` is the chunk as it was parsed with `options`, which may since have changed. */
  async unify(chunk: Chunk, first: Parsed, options: ReadOptions): Promise<UnifiedChunk> {
    let parsed = first;
    const hints = new Map(options.hints.map((hint) => [hint.name, hint]));
    const isStale = ({ name, reading }: ParsedColumn): boolean =>
      reading === 'guessed' && this.#overrides.plain.has(name) && !hints.get(name)?.plain;
    if (parsed.columns.some(isStale)) parsed = await chunk.parse(this.readOptions());

    // Rows rejected here are left out and the chunk is parsed again. The parser's faults are not
    // carried over, since a rejected row may have set the type that made good rows fail.
    for (const refused: RowFault[] = []; ; parsed = await chunk.parse(this.readOptions(refused))) {
      const faults = [...refused, ...parsed.faults].toSorted((a, b) => a.row - b.row);
      const crowded = faults.find(({ kind }) => kind === 'columns');
      if (crowded)
        throw new DataError(`${placeOf(chunk.origin, crowded.row)}: ${describeFault(crowded)}`);
      const bad = new Set(faults.map(({ row }) => row));
      const kept = bad.size > 0 ? countUp(chunk.rows).filter((row) => !bad.has(row)) : undefined;
      const rows = kept?.length ?? chunk.rows;
      const retyped = parsed.columns.map((read): Retyped => {
        const stated = chunk.traits?.get(read.name);
        const { column, faults: unfit } = this.traits.conform(
          read,
          rows,
          stated,
          chunk.origin.file,
        );
        if (unfit.length > 0) return { column, rounded: 0, faults: unfit };
        const hint = hints.get(column.name);
        const asked = hint && { ...hint, dtype: this.#overrides.dtypes.get(column.name) };
        return retype(column, column.written ? hint : asked, rows);
      });
      const found = retyped.flatMap(({ column, faults: misfits }) =>
        misfits.length > 0 ? misfits : this.#conflicts(column, rows),
      );
      if (found.length > 0) {
        const byRow = new Map(found.toReversed().map((fault) => [fault.row, fault]));
        for (const fault of byRow.values())
          refused.push({ ...fault, row: kept?.[fault.row] ?? fault.row });
        continue;
      }
      const [names, known] = [new Set<string>(), this.types.size];
      for (const { column, rounded } of retyped) {
        if (names.has(column.name)) {
          throw new DataError(
            `${placeOf(chunk.origin, 0)}: from here on, two columns flatten to ${quoted(column.name)}. Rename one.`,
          );
        }
        names.add(column.name);
        const type = this.#typeOf(column.name);
        type.add(column, rounded);
        this.types.set(column.name, type);
        if (column.reading === 'plain') this.#overrides.plain.add(column.name);
      }
      const kind = retyped.length > MOST_COLUMNS.found ? 'declared' : 'found';
      if (this.types.size > known)
        checkColumnCount(this.types.size, MOST_COLUMNS[kind], placeOf(chunk.origin, 0));
      for (const name of parsed.unwanted) this.unwanted.add(name);
      const origin = kept ? originOfRows(chunk.origin, kept) : chunk.origin;
      return { rows, origin, columns: retyped.map(({ column }) => column), faults };
    }
  }

  /** Gives a type to each column that the pipeline pins and no row has, and returns their names. */
  addAbsentColumns(): string[] {
    const { axes, dtype, columns } = this.#config;
    const absent = [...(axes?.keys() ?? [])].filter(
      (name) => dtype.has(name) && isSelected(name, columns) && !this.types.has(name),
    );
    for (const name of absent) this.types.set(name, this.#typeOf(name));
    return absent;
  }

  /** The column's type so far, or a new one. It is added to `types` only once a good row has it. */
  #typeOf(name: string): ColumnType {
    const rank = this.#config.axes?.get(name)?.length;
    const [usual, asked] = [this.#overrides.usual.get(name), this.#overrides.dtypes.get(name)];
    const fresh = (): ColumnType =>
      usual && !asked ? ColumnType.like(usual) : new ColumnType(name, asked, rank);
    return this.types.get(name) ?? fresh();
  }

  #conflicts(column: ParsedColumn, rows: number): RowFault[] {
    const type = this.#typeOf(column.name);
    const faults = type.conflicts(column, rows);
    const unlikeScalars =
      column.reading === 'guessed' && column.levels.length === 0 && faults.length > 0;
    const { plain } = this.#overrides;
    if (
      type.reading === 'guessed' &&
      !plain.has(column.name) &&
      (column.reading === 'plain' || unlikeScalars)
    ) {
      plain.add(column.name);
      throw new ReadAgain();
    }
    return faults;
  }
}

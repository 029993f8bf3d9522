// A column's first value sets its type. If that one is the odd one, all the others would be blamed,
// and skipping them would keep only the bad row.
import { DataError } from '../base/errors.js';
import { countUp } from '../columns/vectors.js';
import type { Config } from '../config/schema.js';
import type { RowFault } from '../system/native.js';
import type { ColumnType } from '../values/column-type.js';
import { SchemaUnifier } from './schema-unifier.js';
import type { Chunk } from './source.js';
import { ReadAgain, type TypeOverrides } from './type-overrides.js';

/** The rows at the start of the data that have a vote. */
const VOTING_ROWS = 1000;

/** Reads the bad ones among the first rows on their own, to see whether more of them agree. */
export class TypeVote {
  readonly #overrides: TypeOverrides;
  #rival?: SchemaUnifier;
  #rows = 0;
  #soundRows = 0;
  #rivalRows = 0;

  constructor(config: Config, overrides: TypeOverrides) {
    this.#overrides = overrides;
    const own = {
      ...overrides,
      plain: new Set(overrides.plain),
      timeUnits: new Map(overrides.timeUnits),
    };
    // There is one vote, and its result stands.
    if (overrides.usual.size === 0) this.#rival = new SchemaUnifier(config, own);
  }

  get isOpen(): boolean {
    return this.#rival !== undefined && this.#rows < VOTING_ROWS;
  }

  /** Takes each chunk in turn, with its faults. */
  async add(chunk: Chunk, faults: readonly RowFault[]): Promise<void> {
    const count = Math.min(chunk.rows, VOTING_ROWS - this.#rows);
    const bad = new Set(faults.map(({ row }) => row).filter((row) => row < count));
    this.#rows += count;
    this.#soundRows += count - bad.size;
    if (bad.size === 0) return;
    const part = onlyRows(chunk, bad);
    try {
      const options = this.#rival!.readOptions();
      this.#rivalRows += (await this.#rival!.unify(part, await part.parse(options), options)).rows;
    } catch (error) {
      if (!(error instanceof ReadAgain || error instanceof DataError)) throw error;
      this.#rival = undefined;
    }
  }

  /** Starts the reading over, with the types of the bad rows, if those outnumber the sound ones. */
  close(types: ReadonlyMap<string, ColumnType>): void {
    const rivals = this.#rivalRows > this.#soundRows ? this.#rival?.types : undefined;
    this.#rival = undefined;
    for (const [name, type] of rivals ?? [])
      if (types.get(name)?.disagreesWith(type)) this.#overrides.usual.set(name, type);
    if (rivals && this.#overrides.usual.size > 0) throw new ReadAgain();
  }
}

/** The chunk in which all other rows than these count as bad. */
function onlyRows(chunk: Chunk, rows: ReadonlySet<number>): Chunk {
  const others = countUp(chunk.rows).filter((row) => !rows.has(row));
  const faults = Array.from(others, (row): RowFault => ({
    kind: 'outvoted',
    row,
    found: '',
    expected: '',
  }));
  return {
    ...chunk,
    async parse(options) {
      const skippedRows = Int32Array.from(new Set([...others, ...(options.skippedRows ?? [])]));
      const parsed = await chunk.parse({ ...options, skippedRows });
      return { ...parsed, faults: [...faults, ...parsed.faults] };
    },
  };
}

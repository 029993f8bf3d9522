// The columns that one step gives. Their names are declared, and their types are taken from the
// first values that the step makes, so that the next step can start without waiting for all rows.
import type { Batch, Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { describeFault, fixesFor } from '../../sources/row-fault.js';
import { conformBatch } from '../../spill/conform.js';
import { ColumnType } from '../../values/column-type.js';
import type { DeclaredColumn } from '../column-names.js';
import type { Fail, Lifecycle } from '../kind.js';

export class OutputColumns {
  readonly #declared: readonly DeclaredColumn[];
  readonly #input: () => ColumnInfo[];
  readonly #traits: Lifecycle<unknown>['traits'];
  /** Of the columns that the step has made. */
  readonly #types = new Map<string, ColumnType>();

  constructor(
    declared: readonly DeclaredColumn[],
    input: () => ColumnInfo[],
    traits: Lifecycle<unknown>['traits'],
  ) {
    this.#declared = declared;
    this.#input = input;
    this.#traits = traits;
  }

  /** Whether a value has shown the type of every column that the step makes. */
  get areTyped(): boolean {
    return [...this.#types.values()].every(({ kind }) => kind !== undefined);
  }

  /** A column that still holds its source's values keeps what is known of those. */
  infos(): ColumnInfo[] {
    const input = new Map(this.#input().map((info) => [info.name, info]));
    return this.#declared.map(({ name, source }) => {
      const before = source === undefined ? undefined : input.get(source);
      const made = this.#types.get(name)?.info(false);
      const kept = before && { rounded: before.rounded, untyped: before.untyped };
      return { ...before, ...made!, ...kept, ...this.#traits?.get(name), name };
    });
  }

  /** The step's columns in their order: those that it `made`, and the others from its input. */
  arrange(input: readonly Column[], made: readonly Column[]): Column[] {
    const byName = (columns: readonly Column[]): Map<string | undefined, Column> =>
      new Map(columns.map((column) => [column.name, column]));
    const [inputs, fresh] = [byName(input), byName(made)];
    for (const { name } of made)
      if (!this.#types.has(name)) this.#types.set(name, new ColumnType(name));
    return this.#declared.map(({ name, source }) => {
      const column = fresh.get(name) ?? inputs.get(source);
      if (!column) throw new Error(`A step declared the column ${name}, and did not make it`);
      return { ...column, name };
    });
  }

  /** Reports the rows whose made values are of another kind or rank than those of earlier rows. */
  check({ columns, rows }: Batch, fail: Fail): void {
    for (const column of columns)
      for (const fault of this.#types.get(column.name)?.conflicts(column, rows) ?? [])
        fail(fault.row, describeFault(fault), fixesFor(fault, []));
  }

  /** Notes the types of a checked batch, and gives a made column without values its type. */
  accept(batch: Batch): Batch {
    for (const column of batch.columns) this.#types.get(column.name)?.add(column, 0);
    return this.#types.size > 0 && this.areTyped ? conformBatch(batch, this.infos()) : batch;
  }
}

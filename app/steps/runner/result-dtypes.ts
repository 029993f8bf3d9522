// Gives made columns the dtypes that were asked for, and narrows the floats that were text.
import type { Column } from '../../columns/batch.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import type { Dtype } from '../../columns/dtype.js';
import type { Config } from '../../config/schema.js';
import { describeFault, fixesFor } from '../../sources/row-fault.js';
import { noticeRounding } from '../../sources/schema.js';
import type { Job } from '../../system/job.js';
import { native, type ParsedColumn } from '../../system/native.js';
import { retype } from '../../values/asked-dtype.js';
import { castValues } from '../../values/cast.js';
import { ColumnType } from '../../values/column-type.js';
import type { Operation } from '../kind.js';

/** A column, and its dtype. Without one, the rule for floats from text chooses. */
export type Cast = [info: ColumnInfo, dtype: Dtype | undefined];

/** What is left to do after the last step. Beside a `shape`, the dtype was that step's. */
export function finalCasts(columns: readonly ColumnInfo[], config: Config): Cast[] {
  return columns.flatMap((info): Cast[] => {
    const { name, dtype, narrowsTo } = info;
    const asked = config.shape.has(name) ? undefined : config.dtype.get(name);
    if (narrowsTo) return [[info, asked ?? (narrowsTo === 'auto' ? undefined : narrowsTo)]];
    return asked && asked !== dtype ? [[info, asked]] : [];
  });
}

/** The column as a parser would give it, so that the rules of reading apply to it. */
function asParsed(column: Column, { narrowsTo, rounded }: ColumnInfo): ParsedColumn {
  if (!narrowsTo) return column;
  // Where reading found no value that float32 changes, there is none among fewer rows.
  const { data } = castValues(column.values, 'float64');
  const float32Changes = rounded > 0 ? native().countFloat32Changes(data, column.valid) : 0;
  return { ...column, written: { float32Changes, inexactInts: false } };
}

export function castOperation(
  casts: readonly Cast[],
  config: Config,
  job: Job,
): Operation<unknown, 'map'> {
  const types = new Map(casts.map(([{ name }, dtype]) => [name, new ColumnType(name, dtype)]));
  const traits = new Map<string, Partial<ColumnInfo>>();
  return {
    traits,
    map({ columns, rows }, fail) {
      const byName = new Map(columns.map((column) => [column.name, column]));
      return casts.map(([info, asked]) => {
        const { name } = info;
        const { column, rounded, faults } = retype(
          asParsed(byName.get(name)!, info),
          { name, dtype: asked },
          rows,
        );
        for (const fault of faults) fail(fault.row, describeFault(fault), fixesFor(fault, []));
        const type = types.get(name)!;
        type.add(column, rounded);
        const { dtype, rounded: total } = type.info(false);
        traits.set(name, {
          dtype,
          rounded: total,
          narrowsTo: undefined,
          ...(asked && { untyped: false }),
        });
        return { ...column, dtype };
      });
    },
    finish() {
      for (const type of types.values()) noticeRounding(type.info(false), config, job);
      return undefined;
    },
  };
}

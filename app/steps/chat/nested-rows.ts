// Reads a column of objects row by row. JSON gives each object as its text, and typed formats give
// a column for each key, from which the objects are put together again.
import { quoted } from '../../base/wording.js';
import type { Batch } from '../../columns/batch.js';
import { isInteger, type Dtype } from '../../columns/dtype.js';
import { isWithin } from '../../columns/names.js';
import { cellReader, type Cell } from '../../values/cell.js';
import { BadChat } from './conversation.js';
import { parseCell, type Json, type JsonObject } from './json.js';

interface Field {
  /** The keys that lead to it from the object in hand. */
  keys: string[];
  /** How many levels of lists are left in `cell`. */
  rank: number;
  cell: Json;
}

/** In these keys of a tool or of its call, a list is a value, and not a list of objects. */
const OPEN_KEYS = ['arguments', 'parameters'];

function jsonOf(cell: Cell, dtype: Dtype): Json {
  if (Array.isArray(cell)) return cell.map((item) => jsonOf(item, dtype));
  if (cell instanceof Uint8Array) return Buffer.from(cell).toString();
  return typeof cell === 'number' && isInteger(dtype) ? BigInt(cell) : cell;
}

/**
 * A typed format gives every object every key, so a null stands for a key that is absent. Fields
 * that are all lists of one length are taken for a list of objects.
 */
function assemble(fields: readonly Field[], isOpen = false): Json {
  const present = fields.filter(({ cell }) => cell !== null);
  const whole = present.find(({ keys }) => keys.length === 0);
  if (whole || present.length === 0) return whole?.cell ?? null;
  const lengths = new Set(present.map(({ cell }) => (cell as Json[]).length));
  if (!isOpen && fields.every(({ rank }) => rank > 0) && lengths.size === 1)
    return (present[0]!.cell as Json[]).map((_, at) =>
      assemble(
        present.map(({ keys, rank, cell }) => ({
          keys,
          rank: rank - 1,
          cell: (cell as Json[])[at]!,
        })),
      ),
    );
  const object: JsonObject = new Map();
  for (const key of new Set(present.map(({ keys }) => keys[0]!))) {
    const inner = present
      .filter(({ keys }) => keys[0] === key)
      .map((field) => ({ ...field, keys: field.keys.slice(1) }));
    object.set(key, assemble(inner, isOpen || OPEN_KEYS.includes(key)));
  }
  return object;
}

/** Gives each row of the column or struct `name` as JSON. Text is left as it is. */
export function rowReader(batch: Batch, name: string): (row: number) => Json {
  const readers = batch.columns
    .filter((column) => isWithin(column.name, name))
    .map((column) => ({
      column,
      keys: column.name.slice(name.length).split('/').slice(1),
      cellAt: cellReader(column),
    }));
  return (row) =>
    assemble(
      readers.map(({ column, keys, cellAt }) => ({
        keys,
        rank: column.levels.length,
        cell: jsonOf(cellAt(row), column.dtype),
      })),
    );
}

/** The items of a row's list, where the list or each of its items may still be text. */
export function objectsIn(row: Json, name: string): Json[] {
  const parsed = (own: Json): Json => {
    const json = typeof own === 'string' ? parseCell(own) : own;
    if (json !== undefined) return json;
    throw new BadChat(
      `${quoted(name)} holds ${quoted((own as string).slice(0, 60))}, which is not JSON. Correct it or, for plain text, use the settings prompt and completion.`,
    );
  };
  return row === null || row === '' ? [] : [parsed(row)].flat().map(parsed);
}

// Keeps each row's origin, split and category codes in a column, so that they can be reordered with
// its values. The rows must all be of one split.
import { CATEGORY_SETTINGS, type Batch, type Column } from '../columns/batch.js';
import { fileOf } from '../columns/origin.js';
import { valuesOf } from '../columns/values.js';
import { countUp } from '../columns/vectors.js';
import { numbersOf } from './cast.js';

type Places = Omit<Batch, 'columns'>;

/** A row's numbers are its file, line and record, then its codes, and then its items. */
const FIRST_CODE = 3;
const FIRST_ITEM = FIRST_CODE + CATEGORY_SETTINGS.length;

export class PlaceColumns {
  readonly #numbers = new Map<string, number>();
  readonly #files: string[] = [];
  #first?: Places;

  /** NaN stands for a number that the row's file does not have. */
  encode({ columns: _columns, ...places }: Batch): Column {
    this.#first ??= places;
    const { rows, origin, codes } = places;
    const files = countUp(rows).map((row) => {
      const file = fileOf(origin, row);
      if (!this.#numbers.has(file)) this.#numbers.set(file, this.#files.push(file) - 1);
      return this.#numbers.get(file)!;
    });
    const parts = [
      files,
      origin.lines,
      origin.numbers,
      ...CATEGORY_SETTINGS.map((setting) => codes?.[setting]),
      ...(origin.items ?? []),
    ];
    const numbers = new Float64Array(rows * parts.length);
    for (const [at, part] of parts.entries())
      for (let row = 0; row < rows; row++) numbers[row * parts.length + at] = part?.[row] ?? NaN;
    const levels = [{ offsets: countUp(rows + 1, parts.length) }];
    return { name: '', dtype: 'float64', levels, values: valuesOf('float64', numbers) };
  }

  decode({ levels, values }: Column): Places {
    const { split, splits, origin, codes } = this.#first!;
    const numbers = numbersOf(values, 'float64');
    const rows = levels[0]!.offsets.length - 1;
    const part = (at: number): Float64Array =>
      new Float64Array(rows).map((_, row) => numbers[(row * numbers.length) / rows + at]!);
    const unlessAbsent = (own: Float64Array): Float64Array | undefined =>
      own.every(Number.isNaN) ? undefined : own;
    const files = Array.from(part(0), (file) => this.#files[file]!);
    return {
      rows,
      split,
      splits: splits && new Int32Array(rows).fill(splits[0]!),
      origin: {
        file: files[0]!,
        files: this.#files.length > 1 ? files : undefined,
        lines: unlessAbsent(part(1)),
        numbers: unlessAbsent(part(2)),
        unit: origin.unit,
        items: origin.items?.map((_, at) => Int32Array.from(part(FIRST_ITEM + at))),
      },
      codes: Object.fromEntries(
        CATEGORY_SETTINGS.map((setting, at) => [
          setting,
          codes?.[setting] && Int32Array.from(part(FIRST_CODE + at)),
        ]),
      ),
    };
  }
}

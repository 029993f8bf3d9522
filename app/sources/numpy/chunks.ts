// The arrays of an .npy or .npz file, as columns of rows or as one example.
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { codeOf, DataError, HemlineError, reasonOf } from '../../base/errors.js';
import { CHUNK_BYTES } from '../../base/limits.js';
import { grouped, listed, quoted } from '../../base/wording.js';
import type { Column } from '../../columns/batch.js';
import { ColumnBuilder, columnOf, type Tensor } from '../../columns/builder.js';
import { isSelected, isWithin } from '../../columns/names.js';
import { numbersFrom } from '../../columns/origin.js';
import type { FileBytes } from '../../system/file-bytes.js';
import type { Parsed, ReadOptions } from '../../system/native.js';
import { objectText, parseJsonTexts } from '../json/from-text.js';
import type { Chunk, Reading } from '../source.js';
import { selectParsed } from '../typed-chunk.js';
import { objectJson, openArray, type OpenArray } from './array.js';
import { ArrayFault } from './dtype.js';
import { isZip } from './numpy.js';
import { NumpyArray, type Pickled } from './unpickle.js';

async function* pieces(bytes: FileBytes): AsyncGenerator<Buffer> {
  for (let position = 0; position < bytes.sizeBytes; position += CHUNK_BYTES)
    yield await bytes.read(position, CHUNK_BYTES);
}

async function* member(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  let crc = 0;
  for await (const piece of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
    crc = crc32(piece, crc);
    yield piece;
  }
  if (crc !== entry.crc32) throw new Error(`the checksum of ${entry.fileName} is wrong`);
}

/** Objects that are all arrays of one dtype and rank keep that dtype. */
function asTensors(objects: readonly Pickled[]): (Tensor | undefined)[] | undefined {
  const tensors = objects.map((item) => (item instanceof NumpyArray ? item.tensor : undefined));
  const kinds = new Set(
    tensors.flatMap((tensor) => (tensor ? `${tensor.values.dtype} ${tensor.shape.length}` : [])),
  );
  return kinds.size === 1 && objects.every((item, row) => item === null || tensors[row])
    ? tensors
    : undefined;
}

/** Whether a row holds lists beside single values, as `[[1, 2], 0]` does. */
function isTuple(row: Pickled): row is Pickled[] {
  const isList = (item: Pickled): boolean =>
    Array.isArray(item) || (item instanceof NumpyArray && item.shape.length > 0);
  return (
    Array.isArray(row) && row.some(isList) && row.some((item) => item !== null && !isList(item))
  );
}

async function readRows(arrays: readonly OpenArray[], count?: number): Promise<Chunk['parse']> {
  const rows = count ?? 1;
  const typed: Column[] = [];
  const members = Array.from({ length: rows }, (): [string, string][] => []);
  const addObjects = (name: string, objects: readonly Pickled[]): void => {
    const tensors = asTensors(objects);
    if (tensors) typed.push(columnOf(name, tensors));
    else objects.forEach((item, row) => members[row]!.push([name, objectJson(item)]));
  };
  for (const array of arrays) {
    const part = await array.next(count);
    if ('block' in part) {
      const [, ...shape] = part.block.shape;
      const builder = new ColumnBuilder(part.block.values.dtype, shape.length);
      if (count === undefined) builder.addRow({ ...part.block, shape });
      else builder.addBlocks(rows, shape, part.block.values);
      typed.push(builder.build(array.name));
      continue;
    }
    const { objects } = part;
    const [first = null] = objects;
    const unnamed = array.name === 'column0';
    if (
      isTuple(first) &&
      objects.every((row) => Array.isArray(row) && row.length === first.length)
    ) {
      for (const at of first.keys())
        addObjects(
          `${unnamed ? '' : `${array.name}/`}column${at}`,
          objects.map((row) => (row as Pickled[])[at]!),
        );
    } else if (unnamed && objects.every((row) => row instanceof Map)) {
      for (const key of new Set(objects.flatMap((row) => [...row.keys()])))
        addObjects(
          key,
          objects.map((row) => row.get(key) ?? null),
        );
    } else addObjects(array.name, objects);
  }
  const texts = members[0]!.length > 0 ? members.map(objectText) : undefined;
  const order = (name: string): number => arrays.findIndex((array) => isWithin(name, array.name));
  return async (options: ReadOptions): Promise<Parsed> => {
    const { columns, faults, unwanted } = texts
      ? await parseJsonTexts(texts, options)
      : { columns: [], faults: [], unwanted: [] };
    const skippedRows = Int32Array.from([
      ...(options.skippedRows ?? []),
      ...faults.map(({ row }) => row),
    ]);
    const rest = selectParsed(typed, rows, { ...options, skippedRows });
    return {
      columns: [...columns, ...rest.columns].toSorted(
        (a, b) =>
          order(a.name) - order(b.name) ||
          (/^column\d+$/.test(a.name) ? a.name.localeCompare(b.name, 'en', { numeric: true }) : 0),
      ),
      faults,
      unwanted: [...unwanted, ...rest.unwanted],
    };
  };
}

/** Whether the first axis counts rows. Otherwise the file is one example. */
function holdsRows({ file, config, job }: Reading, arrays: readonly OpenArray[]): boolean {
  if (config.format) return config.format === 'numpy-rows';
  // If the pipeline gives a column's axes, its rank decides, whatever the number of files.
  const pinned = arrays.find(({ name, isObjects }) => !isObjects && config.axes?.has(name));
  if (pinned) return config.axes!.get(pinned.name)!.length < pinned.shape.length;
  const rows =
    file.lone ||
    (arrays.some(({ isObjects, shape }) => isObjects && shape.length > 0) &&
      arrays.every(({ shape }) => shape[0] === arrays[0]!.shape[0]));
  const [taken, other, label] = rows
    ? (['rows along its first axis', 'numpy-example', 'Read each file as one example'] as const)
    : (['one example', 'numpy-rows', 'Read the first axis as rows'] as const);
  job.notice(
    {
      text: `${file.path} was read as ${taken}. --format ${other} is the other reading.`,
      fixes: [{ label, change: { format: other } }],
    },
    `numpy ${rows}`,
  );
  return rows;
}

async function* chunksOf(
  reading: Reading,
  arrays: OpenArray[],
  unwanted: string[],
): AsyncGenerator<Chunk> {
  const { path } = reading.file;
  const { sizeBytes } = reading.bytes;
  const withUnwanted =
    (parse: Chunk['parse']): Chunk['parse'] =>
    async (options) => {
      const parsed = await parse(options);
      return { ...parsed, unwanted: [...parsed.unwanted, ...unwanted] };
    };
  if (arrays.length === 0 || !holdsRows(reading, arrays)) {
    const parse = withUnwanted(await readRows(arrays));
    for (const array of arrays) await array.end();
    yield { rows: 1, origin: { file: path }, readBytes: sizeBytes, parse };
    return;
  }
  const [total] = arrays[0]!.shape;
  if (total === undefined || arrays.some(({ shape }) => shape[0] !== total)) {
    const sizes = arrays.map(
      ({ name, shape }) =>
        `${quoted(name)} has ${shape[0] === undefined ? 'no axis' : grouped(shape[0])}`,
    );
    const alike = arrays.filter(({ shape }) => shape[0] === total).map(({ name }) => name);
    throw new DataError(
      `${path}: columns need equally many rows, but ${listed(sizes)}. Choose arrays that belong together with --columns, or pass --format numpy-example.`,
      {
        fixes: [
          ...(total === undefined
            ? []
            : [{ label: `Read only ${listed(alike.map(quoted), 3)}`, change: { columns: alike } }]),
          { label: 'Read each file as one example', change: { format: 'numpy-example' } },
        ],
      },
    );
  }
  const step = Math.ceil(CHUNK_BYTES / arrays.reduce((sum, { rowBytes }) => sum + rowBytes, 16));
  for (let done = 0; done < total; done += step) {
    const rows = Math.min(step, total - done);
    const parse = withUnwanted(await readRows(arrays, rows));
    yield {
      rows,
      origin: { file: path, numbers: numbersFrom(done + 1, rows) },
      readBytes: (sizeBytes * (done + rows)) / total,
      parse,
    };
  }
  for (const array of arrays) await array.end();
}

/** The names of an archive's arrays. A damaged one has none here, and is reported when it is read. */
export async function archiveKeys(file: string): Promise<{ key: string; items: number }[]> {
  const keys: { key: string; items: number }[] = [];
  try {
    for await (const { fileName } of (await yauzl.openPromise(file)).eachEntry())
      keys.push({ key: fileName.replace(/\.npy$/, ''), items: 0 });
    return keys;
  } catch {
    return [];
  }
}

export async function* numpyChunks(reading: Reading): AsyncGenerator<Chunk> {
  const { file, bytes, config } = reading;
  const mayBeWanted = (name: string): boolean =>
    isSelected(name, config.columns) || config.columns!.some((own) => isWithin(own, name));
  let zip: ZipFile | undefined;
  let place = file.path;
  try {
    const arrays: OpenArray[] = [];
    const unwanted: string[] = [];
    if (isZip(bytes.head)) {
      zip = await yauzl.openPromise(file.path, { autoClose: false });
      for await (const entry of zip.eachEntry()) {
        const key = entry.fileName.replace(/\.npy$/, '');
        const name = file.keys ? file.keys.get(key) : key;
        if (name === undefined) continue;
        place = `${file.path}, array ${quoted(key)}`;
        if (name === 'column0' || mayBeWanted(name))
          arrays.push(...(await openArray(name, member(zip, entry), entry.uncompressedSize)));
        else unwanted.push(name);
      }
      place = file.path;
    } else arrays.push(...(await openArray('column0', pieces(bytes), bytes.sizeBytes)));
    const isKept = ({ name }: OpenArray): boolean => name === 'column0' || mayBeWanted(name);
    yield* chunksOf(reading, arrays.filter(isKept), [
      ...unwanted,
      ...arrays.filter((array) => !isKept(array)).map(({ name }) => name),
    ]);
  } catch (error) {
    if (error instanceof ArrayFault) throw new DataError(`${place}: ${error.message}.`);
    if (error instanceof HemlineError || !isZip(bytes.head) || codeOf(error)?.startsWith('E'))
      throw error;
    throw new DataError(
      `${place}: this archive is damaged or cut short (${reasonOf(error)}). Copy or save it again.`,
    );
  } finally {
    zip?.close();
  }
}

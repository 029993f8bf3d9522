// A job's rows: read from its files, and then shaped and transformed.
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { isMaskOrLengthName } from '../audit/evidence.js';
import { counted } from '../base/wording.js';
import type { Dataset, OpenDataset } from '../columns/dataset.js';
import { isFloat } from '../columns/dtype.js';
import { isSelected } from '../columns/names.js';
import { narrow } from '../columns/narrow.js';
import { placeOf } from '../columns/origin.js';
import { parseConfig, type Config } from '../config/schema.js';
import { audioFormat } from '../media/audio-format.js';
import { AUDIO_COLUMN, type ReadTable } from '../sources/audio/clips.js';
import { isClip } from '../sources/chunks.js';
import { findFiles } from '../sources/files/splits.js';
import { floatText } from '../sources/json/from-text.js';
import { readDataset, type ReadNeeds } from '../sources/read.js';
import type { SourceFile } from '../sources/source.js';
import { Job } from '../system/job.js';
import { categoryColumns } from '../values/category-codes.js';
import { cellJson, cellReader, type Cell } from '../values/cell.js';

const NOTICED_SKIPS = 5;

/** Its floats keep the digits that they were written with. */
const readTable: ReadTable = async (file, header) => {
  const [config, job] = [parseConfig({ sources: file, header, quotes: header }), new Job()];
  const spell = (cell: Cell, float: boolean): string => {
    if (Array.isArray(cell)) return `[${cell.map((item) => spell(item, float)).join()}]`;
    return float && typeof cell === 'number' ? floatText(cell) : cellJson(cell);
  };
  return withDataset(await findFiles(config, job), config, job, { values: true }, (dataset) =>
    [...dataset.batches()].flatMap(({ rows, origin, columns }) => {
      const readers = columns.map((column) => ({ ...column, cellAt: cellReader(column) }));
      return Array.from({ length: rows }, (_, row) => ({
        place: placeOf(origin, row),
        cells: new Map(
          readers.map(({ name, dtype, cellAt }) => [
            name,
            { value: cellAt(row), json: spell(cellAt(row), isFloat(dtype)) },
          ]),
        ),
      }));
    }),
  );
};

async function holdsClips(files: readonly SourceFile[], config: Config): Promise<boolean> {
  if (files.some((file) => isClip(file, config))) return true;
  return audioFormat(await buffer(createReadStream(files[0]!.path, { end: 15 }))) !== undefined;
}

/** Audio files are read as their paths, which the first transform must decode. */
async function withDecoding(files: readonly SourceFile[], config: Config): Promise<Config> {
  const chain = config.transform.get(AUDIO_COLUMN) ?? [];
  const decodes = chain[0]?.kind === 'audio' || chain[0]?.kind === 'log-mel';
  if (decodes || !(await holdsClips(files, config))) return config;
  return {
    ...config,
    transform: new Map(config.transform).set(AUDIO_COLUMN, [{ kind: 'audio' }, ...chain]),
  };
}

/** What the settings say of a column is said of it as it is written, so reading must not act on that. */
function beforeTransforms(config: Config): Config {
  const changed = new Set([...config.transform.keys(), ...config.shape.keys()]);
  const others = <Value>(map: Map<string, Value>): Map<string, Value> =>
    new Map([...map].filter(([name]) => !changed.has(name)));
  return {
    ...config,
    dtype: others(config.dtype),
    axes: config.axes && others(config.axes),
    length: { ...config.length, named: others(config.length.named) },
  };
}

function auxiliaryColumns(config: Config): string[] {
  const isKept = ([name]: [string, unknown]): boolean => isSelected(name, config.columns);
  return [
    ...[...config.shape]
      .filter(isKept)
      .flatMap(([, shape]) => ('column' in shape ? shape.column : [])),
    ...[...config.unpadBy].flatMap(
      ([, rule]) => /^(?:mask|like|(?:left-)?length):(.*)/s.exec(rule)?.[1] ?? [],
    ),
    ...categoryColumns(config),
  ];
}

function noticeSkips({ skipped, skippedRows }: Dataset, job: Job): void {
  const notice = (text: string): void => job.notice({ text, rows: { kind: 'skipped' } });
  for (const { place, problem } of skippedRows.slice(0, NOTICED_SKIPS))
    notice(`Skipped ${place}: ${problem}`);
  if (skipped > NOTICED_SKIPS)
    notice(
      `Skipped ${counted(skipped, 'row')} in all. They are listed in manifest.json, and by profile --json.`,
    );
}

/** The masks and lengths that `columns` leaves out. Without them, padding could only be guessed by its value. */
export async function leftOutMasksAndLengths(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
): Promise<string[]> {
  if (!config.columns) return [];
  const quiet = new Job({}, job.threads);
  const columns = [...config.columns, ...auxiliaryColumns(config)];
  const first = await readDataset(
    files,
    beforeTransforms({ ...config, columns: [...new Set(columns)] }),
    quiet,
    { values: false, rows: 1 },
    readTable,
  );
  first.close();
  return first.leftOut.filter(isMaskOrLengthName);
}

/** The caller closes the data set. */
export async function openDataset(
  files: readonly SourceFile[],
  given: Config,
  job: Job,
  needs: ReadNeeds,
): Promise<OpenDataset> {
  const config = await withDecoding(files, given);
  const changes =
    config.unpad ||
    [...config.transform.keys(), ...config.shape.keys(), ...config.unpadBy.keys()].some((name) =>
      isSelected(name, config.columns),
    );
  // A column may guide a setting although it is not written.
  const found = config.unpad ? await leftOutMasksAndLengths(files, config, job) : [];
  const auxiliary = [...auxiliaryColumns(config), ...found].filter(
    (name) => !isSelected(name, config.columns),
  );
  const reading = {
    ...config,
    columns: config.columns && [...config.columns, ...new Set(auxiliary)],
  };
  let dataset: OpenDataset;
  if (changes) {
    const read = await readDataset(
      files,
      beforeTransforms(reading),
      job,
      { ...needs, values: true, onRows: undefined, sink: undefined },
      readTable,
    );
    try {
      const { applyTransforms } = await import('../steps/apply.js');
      dataset = await applyTransforms(read, config, job, needs.onRows);
    } finally {
      read.close();
    }
  } else {
    const sink = auxiliary.length === 0 ? needs.sink : undefined;
    dataset = await readDataset(files, reading, job, { ...needs, sink }, readTable);
  }
  noticeSkips(dataset, job);
  if (!changes && auxiliary.length === 0) return dataset;
  const leftOut = [...new Set([...dataset.leftOut, ...auxiliary])];
  return { ...dataset, ...narrow(dataset, config.columns), leftOut };
}

/** Reads the files, hands the data set to `use`, and frees it afterwards. */
export async function withDataset<Result>(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
  needs: ReadNeeds,
  use: (dataset: Dataset) => Result | Promise<Result>,
): Promise<Result> {
  const dataset = await openDataset(files, config, job, needs);
  try {
    return await use(dataset);
  } finally {
    dataset.close();
  }
}

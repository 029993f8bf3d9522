// Each text file as one example, with a label from its folder.
import { DataError } from '../../base/errors.js';
import { CHUNK_BYTES, MAX_ROW_BYTES } from '../../base/limits.js';
import type { Config } from '../../config/schema.js';
import { textStart } from '../../system/file-bytes.js';
import type { Job } from '../../system/job.js';
import { folderLabels } from '../files/folder-labels.js';
import type { Chunk, SourceFile } from '../source.js';
import { chunkWithFaults } from '../typed-chunk.js';
import { textsAsColumn } from './lines.js';
import { openText } from './open-text.js';

const MOST_IN_CHUNK = 4096;

/** Line ends become line feeds, as when Python reads text. */
async function readDocument(file: SourceFile, config: Config, job: Job): Promise<Buffer> {
  const bytes = await openText(file, config, job);
  try {
    if (bytes.sizeBytes > MAX_ROW_BYTES)
      throw new DataError(
        `${file.path} is over the limit of ${MAX_ROW_BYTES / 2 ** 20} MiB for one example. Divide it, or read its lines with --format text.`,
      );
    if (bytes.sizeBytes === 0)
      job.notice(`${file.path} is empty. Each empty file is an example too.`, 'empty document');
    const text = await bytes.read(textStart(bytes.head).position, bytes.sizeBytes);
    if (!text.includes(13)) return text;
    return Buffer.from(text.toString('latin1').replace(/\r\n?/g, '\n'), 'latin1');
  } finally {
    bytes.close();
  }
}

/** Each chunk has the files of one split, and `readBytes` counts from the first of all the files. */
export async function* documentChunks(
  files: readonly SourceFile[],
  config: Config,
  job: Job,
): AsyncGenerator<{ chunk: Chunk; split: string }> {
  const labelOf = folderLabels(
    files.map(({ path }) => path),
    config,
  );
  let readBytes = 0;
  for (let next = 0; next < files.length;) {
    const { split } = files[next]!;
    const [paths, texts]: [string[], Buffer[]] = [[], []];
    for (let size = 0; size < CHUNK_BYTES && texts.length < MOST_IN_CHUNK; next++) {
      const file = files[next];
      if (file?.split !== split) break;
      job.checkStop();
      paths.push(file.path);
      texts.push(await readDocument(file, config, job));
      size += texts.at(-1)!.length;
      readBytes += file.sizeBytes;
    }
    const { column, faults } = textsAsColumn('text', texts);
    const labels =
      labelOf &&
      textsAsColumn(
        'label',
        paths.map((own) => Buffer.from(labelOf(own))),
      );
    const columns = labels ? [column, labels.column] : [column];
    const origin = { file: paths[0]!, files: paths };
    yield { chunk: chunkWithFaults(columns, faults, origin, readBytes), split };
  }
}

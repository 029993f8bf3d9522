import { DataError } from '../../base/errors.js';
import type { Config } from '../../config/schema.js';
import { FileBytes } from '../../system/file-bytes.js';
import type { Job } from '../../system/job.js';
import { ENCODING_REMEDY } from '../row-fault.js';
import type { SourceFile } from '../source.js';
import { decoded, gunzipped, isGzip } from '../unpack.js';

/** A file's text as UTF-8, unzipped if it is gzipped. The caller closes it. */
export async function openText(file: SourceFile, config: Config, job: Job): Promise<FileBytes> {
  let bytes = await FileBytes.open(file.path, file.sizeBytes);
  const replace = async (copy: Promise<FileBytes>): Promise<void> => {
    const original = bytes;
    bytes = await copy.finally(() => original.close());
  };
  if (isGzip(bytes.head)) await replace(gunzipped({ bytes, job }));
  if (config.encoding) await replace(decoded({ bytes, job }, config.encoding));
  if (!bytes.head.includes(0)) return bytes;
  bytes.close();
  throw new DataError(
    `${file.path} is not UTF-8 text. ${ENCODING_REMEDY} If it is no text, move it away.`,
  );
}

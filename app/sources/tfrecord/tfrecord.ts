import { numbersFrom } from '../../columns/origin.js';
import {
  isCompressed,
  recordBlocks,
  startsWithFrame,
  unzipHead,
} from '../../folder/record-blocks.js';
import { native } from '../../system/native.js';
import type { SourceKind } from '../source.js';
import { ownOutputChunks } from './own-output.js';
import { tfdsChunks } from './tfds.js';

export const tfrecord: SourceKind = {
  formats: ['tfrecord'],
  detect(head, path) {
    const content = (isCompressed(head) && unzipHead(head)) || head;
    // A text file named .tfrec* is read as text. Any other file so named is claimed here, so that
    // it is reported as a damaged TFRecord.
    const named = /\.tfrec/i.test(path) && (content.length === 0 || content.includes(0));
    return startsWithFrame(content) || named;
  },
  async *read(reading) {
    const { bytes: file, config } = reading;
    const format = config.format ?? reading.file.format;
    if (format === 'tfds' || format === 'hemline') {
      yield* (format === 'tfds' ? tfdsChunks : ownOutputChunks)(reading);
      return;
    }
    for await (const { bytes, spans, firstRecord, readBytes } of recordBlocks(file)) {
      const rows = spans.length / 2;
      yield {
        rows,
        origin: { file: file.path, numbers: numbersFrom(firstRecord, rows), unit: 'record' },
        readBytes,
        freshValues: true,
        parse: (options) => native().decodeExamples(bytes, options, spans, false),
      };
    }
  },
};

import { numbersFrom } from '../columns/origin.js';
import { native } from '../native.js';
import { isCompressed, recordBlocks, startsWithFrame, unzipHead } from './record-blocks.js';
import type { SourceKind } from './source.js';

export const tfrecord: SourceKind = {
  formats: ['tfrecord'],
  detect(head, path) {
    const content = (isCompressed(head) && unzipHead(head)) || head;
    // Text under this name is read as text. Anything else is a damaged TFRecord, and told so.
    const named = /\.tfrec/i.test(path) && (content.length === 0 || content.includes(0));
    return startsWithFrame(content) || named;
  },
  async *read({ bytes: file }) {
    for await (const { bytes, spans, firstRecord, readBytes } of recordBlocks(file)) {
      const rows = spans.length / 2;
      yield {
        rows,
        origin: { file: file.path, numbers: numbersFrom(firstRecord, rows), unit: 'record' },
        readBytes,
        parse: (options) => native().decodeExamples(bytes, options, spans, false),
      };
    }
  },
};

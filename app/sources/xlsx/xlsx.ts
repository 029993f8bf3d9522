import { isZip } from '../numpy/numpy.js';
import type { SourceKind } from '../source.js';

export const XLSX_NAME = /\.xls[xm]$/i;

export const xlsx: SourceKind = {
  formats: ['xlsx'],
  detect: (head, path) =>
    isZip(head) &&
    (XLSX_NAME.test(path) || /xl\/(workbook|worksheets\/)/.test(head.toString('latin1'))),
  async *read(reading) {
    const { sheetChunks } = await import('./sheet.js');
    yield* sheetChunks(reading);
  },
};

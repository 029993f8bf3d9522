import { countsOf } from '../base/lists.js';
import { counted } from '../base/wording.js';
import { folderLabels } from '../sources/files/folder-labels.js';
import { findLabel, type Label } from './labels.js';
import type { MediaColumn } from './media-column.js';
import type { Sample } from './sample.js';
import { least } from './statistics.js';

/** The label of each clip or image. The first few files are of one folder, so all their names count. */
export function mediaLabel(sample: Sample, media: MediaColumn): Label | undefined {
  const paths = sample.files.map((file) => file.path);
  const column = sample.columns.find(({ name }) => name === 'label');
  const labelOf = column && folderLabels(paths, sample.config);
  if (!labelOf || labelOf(sample.fileOfRow[0]!) !== column.cells[0])
    return findLabel(sample, media.columns);
  const counts = countsOf(paths.map(labelOf));
  const unknown = { column: 'label', first: 0, unknown: counts.size };
  return {
    kind: 'class',
    name: 'label',
    columns: [column],
    steps: [{ vocab: least(counts.values()) < 2 ? unknown : 'label' }],
    evidence: `their ${counted(counts.size, 'folder')} give the classes`,
    stratify: 'label',
  };
}

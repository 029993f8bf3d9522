// Clips of sound, each with a class or with none.
import { counted } from '../../base/wording.js';
import { findMedia } from '../media-column.js';
import { mediaLabel } from '../media-label.js';
import type { Offer } from '../offer.js';
import type { Sample } from '../sample.js';
import { partOf } from './speech.js';

export function clips(sample: Sample): Offer[] {
  const media = findMedia(sample, 'audio');
  if (!media) return [];
  const label = mediaLabel(sample, media);
  const { name } = media;
  return [
    {
      title: label ? 'Classify each clip' : 'Log-mel frames for each clip',
      reason: `There ${sample.totalRows === 1 ? 'is' : 'are'} ${counted(sample.totalRows, 'clip')}${label ? `, and ${label.evidence}` : ''}. Each becomes log-mel frames, scaled by the training split.`,
      steps: [
        ...media.steps,
        { 'log-mel': { column: name, ...(sample.files.length === 1 && partOf(sample)) } },
        { normalize: name },
        ...(label?.steps ?? []),
        { select: [name, ...(label ? [label.name] : [])] },
      ],
      keeps: label?.columns,
      shares: { examples: sample.totalRows, stratify: label?.stratify },
      isFinal: true,
    },
  ];
}

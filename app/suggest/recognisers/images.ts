// Images, each with a class or a line of text.
import { counted } from '../../base/wording.js';
import { findMedia, transcriptOf } from '../media-column.js';
import { mediaLabel } from '../media-label.js';
import { mention, type Offer } from '../offer.js';
import type { Sample } from '../sample.js';

const LONGEST = 256;
const SQUARE = 224;
const LINE_HEIGHT = 48;

export function images(sample: Sample): Offer[] {
  const media = findMedia(sample, 'image');
  if (!media) return [];
  const text = transcriptOf(sample, media);
  const label = text ? undefined : mediaLabel(sample, media);
  const target = text ?? label;
  const targetSteps = text ? [{ chars: text.name }, { vocab: text.name }] : (label?.steps ?? []);
  const evidence = `There ${sample.totalRows === 1 ? 'is' : 'are'} ${counted(sample.totalRows, 'image')}${text ? `, and ${mention(text)} has a text for each` : label ? `, and ${label.evidence}` : ''}.`;
  const offer = (title: string, result: string, size: object): Offer => ({
    title,
    reason: `${evidence} ${result}`,
    steps: [
      ...media.steps,
      { image: { column: media.name, ...size } },
      ...targetSteps,
      ...(sample.columns.length > (target ? 2 : 1) || media.steps.length > 0
        ? [{ select: [media.name, ...(target ? [target.name] : [])] }]
        : []),
    ],
    keeps: text ? [text] : label?.columns,
    shares: { examples: sample.totalRows, stratify: label?.stratify },
    isFinal: true,
  });
  const job = text ? 'Describe each image' : label ? 'Classify each image' : 'Batch each image';
  const shaped = offer(
    `${job}, in its own shape`,
    `Each is shrunk to at most ${LONGEST} pixels a side, and batched with those of like shape.`,
    { longest: LONGEST },
  );
  if (text) {
    const line = offer(
      'Read the text in each image',
      `Each is scaled to a height of ${LINE_HEIGHT}, beside an id for each character.`,
      { height: LINE_HEIGHT },
    );
    return text.isNamed(/caption/) ? [shaped, line] : [line, shaped];
  }
  const square = offer(
    `${job}, at one size`,
    `Each is stretched to ${SQUARE} x ${SQUARE}, so there is no padding.`,
    { height: SQUARE, width: SQUARE },
  );
  return [shaped, { ...square, settings: { strategy: 'pad' } }];
}

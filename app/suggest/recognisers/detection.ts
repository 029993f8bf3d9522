// Images with boxes around the objects in them.
import type { Cell } from '../../values/cell.js';
import { isCategory } from '../labels.js';
import { findMedia } from '../media-column.js';
import { mention, namesOf, type Offer } from '../offer.js';
import type { Sample } from '../sample.js';

const LONGEST = 512;

export function detection(sample: Sample): Offer[] {
  const boxes = sample.columns.find(
    ({ rank, isNumeric, cells }) =>
      rank === 2 &&
      isNumeric &&
      (cells.flat() as Cell[][]).every((box) => box === null || box.length === 4),
  );
  const media = boxes && findMedia(sample, 'image');
  if (!media) return [];
  const aligned = sample.columns.filter(
    (own) => own.rank === 1 && own.lengths.join() === boxes.lengths.join(),
  );
  const classes =
    aligned.find((own) => own.isNamed(/class|categor|label|name/)) ?? aligned.find(isCategory);
  const flags = aligned.filter((own) => own.isNamed(/^(iscrowd|difficult)$/));
  const lists = [boxes, ...(classes ? [classes] : []), ...flags];
  const areShares = (boxes.info.range?.[1] ?? 2) <= 1;
  return [
    {
      title: 'Detect the objects in each image',
      reason: `Each image has ${mention(boxes)}${classes ? `, and ${mention(classes)} says what is in them` : ''}. It is shrunk to at most ${LONGEST} pixels a side, and its boxes follow.`,
      steps: [
        ...media.steps,
        {
          image: {
            column: media.name,
            longest: LONGEST,
            ...(boxes.name !== 'boxes' && !areShares && { boxes: boxes.name }),
          },
        },
        { select: [media.name, ...namesOf(lists)] },
        ...(classes?.isString ? [{ vocab: classes.name }] : []),
      ],
      keeps: lists,
      shares: { examples: sample.totalRows },
      isFinal: true,
    },
  ];
}

import { counted } from '../base/wording.js';
import type { Strategy } from '../config/values.js';
import { strategyFor } from './strategies/list.js';
import type { Plan } from './types.js';

export interface Recommendation {
  strategy: Strategy;
  reason: string;
}

/** Padding up to this share is a fair price for one static shape. */
const SLIGHT_WASTE = 0.15;
/** Buckets must save this share of the cells to justify the extra shapes. */
const WORTHY_SAVING = 0.15;
const HEAVY_WASTE = 0.6;
/** With fewer records than this for each bucket, most batches would be short. */
const BUCKET_RECORDS = 16;

/** How many distinct shapes the batches have. Null under `ragged`, where there is no bound. */
export function batchShapes({ strategy, buckets, dimensions }: Plan): number | null {
  if (!strategyFor({ strategy }).pads && dimensions.length > 0) return null;
  return buckets.filter(({ records }) => records > 0).length;
}

function whole(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function recommend(pad: Plan, bucket: Plan): Recommendation {
  const [padWaste, bucketWaste] = [1 - pad.efficiency, 1 - bucket.efficiency];
  const shapes = batchShapes(bucket)!;
  const choose = (strategy: Strategy, reason: string): Recommendation => ({ strategy, reason });
  if (padWaste === 0) return choose('pad', 'The rows fit one shape with no padding at all.');
  if (padWaste <= SLIGHT_WASTE)
    return choose('pad', `Only ${whole(padWaste)} is padding, and one shape suits every model.`);
  if (shapes > 1 && pad.records < shapes * BUCKET_RECORDS)
    return choose(
      'pad',
      `${counted(pad.records, 'record')} would not fill the batches of ${counted(shapes, 'bucket')}.`,
    );
  if (Math.min(padWaste, bucketWaste) >= HEAVY_WASTE) {
    return choose(
      'ragged',
      `Even in buckets, ${whole(bucketWaste)} is padding. Ragged has none, if your model takes it.`,
    );
  }
  if (1 - pad.efficiency / bucket.efficiency < WORTHY_SAVING) {
    return choose(
      'pad',
      `Buckets would still be ${whole(bucketWaste)} padding, against ${whole(padWaste)} for one shape.`,
    );
  }
  return choose(
    'bucket',
    `${counted(shapes, 'shape')} bring the padding down from ${whole(padWaste)} to ${whole(bucketWaste)}.`,
  );
}

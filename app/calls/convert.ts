import type { Settings } from '../config/schema.js';
import { withDataset } from '../driver/open.js';
import type { JobOptions } from '../system/job.js';
import { convertFrom } from './convert-from.js';
import type { Converted } from './converted.js';

export type { Converted };

/** The main job. The folder `settings.output` appears whole, or not at all. */
export function convert(settings: Settings, options?: JobOptions): Promise<Converted> {
  return convertFrom(withDataset, settings, options);
}

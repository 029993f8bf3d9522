import type { Recogniser } from '../offer.js';
import { padded } from './padded.js';

export const RECOGNISERS: readonly Recogniser[] = [padded];

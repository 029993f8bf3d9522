import type { Recogniser } from '../offer.js';
import { arrivals } from './arrivals.js';
import { chats } from './chats.js';
import { classification } from './classification.js';
import { clips } from './clips.js';
import { detection } from './detection.js';
import { documents } from './documents.js';
import { events } from './events.js';
import { images } from './images.js';
import { instructions } from './instructions.js';
import { letters } from './letters.js';
import { markedLines } from './marked-lines.js';
import { padded } from './padded.js';
import { pairs } from './pairs.js';
import { preferences } from './preferences.js';
import { questions } from './questions.js';
import { ready } from './ready.js';
import { recordings } from './recordings.js';
import { sensors } from './sensors.js';
import { series } from './series.js';
import { speech } from './speech.js';
import { taggedWords } from './tagged-words.js';
import { translation } from './translation.js';
import { wideRows } from './wide-rows.js';

/** Where several fit, the earlier comes first. Those that need more evidence stand before the others. */
export const RECOGNISERS: readonly Recogniser[] = [
  preferences,
  chats,
  questions,
  detection,
  images,
  speech,
  clips,
  padded,
  taggedWords,
  ready,
  markedLines,
  translation,
  letters,
  wideRows,
  recordings,
  events,
  arrivals,
  sensors,
  series,
  instructions,
  pairs,
  classification,
  documents,
];

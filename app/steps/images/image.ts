// Decodes images into uint8 [height, width, channels].
import * as z from 'zod';
import { TRANSFORM_SETTINGS } from '../../config/transforms.js';
import { columnName, defineStep } from '../kind.js';
import { BOXES } from './boxes.js';

const settings = z.strictObject({
  column: columnName.describe('the column of images'),
  ...TRANSFORM_SETTINGS.image,
});

export type ImageSettings = z.output<typeof settings>;

export const image = defineStep({
  name: 'image',
  primitive: 'map',
  summary:
    'Decodes images into upright uint8 pixels, and resizes them with their boxes: from paths, from the bytes of image files, or from Hugging Face image structs.',
  examples: [
    'image: {column: image, longest: 512}',
    'image: {column: path, height: 32, gray: true}',
    'image: {column: image, longest: 800, boxes: objects/bbox}',
  ],
  settings,
  shorthand: 'column',
  columns(names, { column, boxes }) {
    if (boxes === undefined) names.readIfPresent(BOXES);
    else if (boxes !== false) names.replace(boxes);
    names.replaceStruct(column);
  },
  decodes: 'image',
  prepare: async (given, context) => (await import('./prepare.js')).prepareImage(given, context),
});

import * as z from 'zod';
import { byName } from '../../config/forms.js';
import { newName, defineStep, FIELD_CONTROLS } from '../kind.js';

export const rename = defineStep({
  name: 'rename',
  primitive: 'map',
  summary:
    'Gives columns new names, as a mapping from the old to the new. A struct takes its fields along.',
  examples: ['rename: {input_ids: ids}'],
  settings: byName(
    newName.refine((name) => name !== '', 'expected a name'),
    z.string().register(FIELD_CONTROLS, { control: 'column' }),
  ).refine((renames) => renames.size > 0, 'expected a mapping from old names to new ones'),
  columns: (names, renames) => names.rename(renames),
});

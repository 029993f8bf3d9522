import { byName } from '../../config/forms.js';
import { columnName, defineStep } from '../kind.js';

export const rename = defineStep({
  name: 'rename',
  primitive: 'map',
  summary:
    'Gives columns new names, as a mapping from the old to the new. A struct takes its fields along.',
  examples: ['rename: {input_ids: ids}'],
  settings: byName(columnName.refine((name) => name !== '', 'expected a name')).refine(
    (renames) => renames.size > 0,
    'expected a mapping from old names to new ones',
  ),
  columns: (names, renames) => names.rename(renames),
});

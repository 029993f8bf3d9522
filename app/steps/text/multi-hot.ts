// A list of labels becomes a vector with a place for each label.
import * as z from 'zod';
import { counted, listed, quoted } from '../../base/wording.js';
import { columnIn, type Column } from '../../columns/batch.js';
import { isInteger } from '../../columns/dtype.js';
import { isNullRow } from '../../columns/rows.js';
import { valuesOf } from '../../columns/values.js';
import { countUp, runningSums } from '../../columns/vectors.js';
import { TRANSFORM_SETTINGS } from '../../config/transforms.js';
import { columnName, defineStep } from '../kind.js';
import { eachValue, idsOfValues, trainingValues } from './training-values.js';
import { noticeEmptyClasses } from './vocab-notices.js';

const MOST_LABELS = 100_000;

export const multiHot = defineStep({
  name: 'multi-hot',
  primitive: 'map',
  summary:
    'Turns a list of labels into float32 zeros and ones, with a place for each label of the training split.',
  examples: ['multi-hot: labels', 'multi-hot: {column: genres, unknown: drop}'],
  settings: z.strictObject({
    column: columnName.describe('the column of labels, which are strings or integers'),
    unknown: z
      .enum(['error', 'drop'])
      .optional()
      .describe(
        'what to do with an unknown label; by default its row is bad, and drop leaves the label out and counts it',
      ),
    values: TRANSFORM_SETTINGS.vocab.values.describe('the labels, in the order of their places'),
    learned: TRANSFORM_SETTINGS.vocab.learned,
  }),
  shorthand: 'column',
  columns: (names, { column }) => names.replace(column),
  learns: ['values'],
  async prepare(given, context) {
    const { column: name, unknown } = given;
    const { job } = context;
    const info = context.column(name);
    if (info.rank > 1 || (info.dtype !== 'string' && !isInteger(info.dtype)))
      throw context.unfit(info, 'lists of strings or of integers');
    const remedy = 'Choose the labels with the setting values, or use vocab.';
    const values =
      given.values ?? (await trainingValues([name], context, { most: MOST_LABELS, remedy }));
    const places = idsOfValues(values);
    if (places.size === 0 || places.size < values.length)
      throw context.refusal(
        places.size === 0
          ? `${quoted(name)} has no label in the training split. Name them with the setting values.`
          : 'values has a label twice. Remove one.',
      );
    const joined = info.rank === 0 && values.find((value) => /[,;|]/.test(value));
    if (joined)
      job.notice({
        text: `${quoted(name)} holds one string a row, so ${quoted(joined)} is one label. If it is several, put the step separate before multi-hot.`,
        column: name,
      });
    const labels = { name, read: 0, dropped: 0 };

    return {
      traits: new Map([[name, { features: values, isMultiHot: true }]]),
      cut: [labels],
      map(batch, fail): Column[] {
        const column = columnIn(batch, name);
        const valid = Uint8Array.from(countUp(batch.rows), (row) =>
          Number(!isNullRow(column, row)),
        );
        const offsets = runningSums(Int32Array.from(valid, (flag) => flag * values.length));
        const hot = new Float32Array(offsets.at(-1)!);
        eachValue(column, valid, (text, _, row) => {
          labels.read++;
          if (places.has(text)) hot[offsets[row]! + places.get(text)!] = 1;
          else if (unknown === 'drop') labels.dropped++;
          else {
            const { fix, flag } = context.changed('Drop such labels', { unknown: 'drop' });
            const problem = `${quoted(name)} holds ${quoted(text.slice(0, 60))}, which is not among its ${counted(values.length, 'label')}.`;
            fail(row, `${problem} To drop such labels and count them, use ${flag}.`, [fix]);
          }
        });
        const levels = [{ offsets, valid: valid.includes(0) ? valid : undefined }];
        return [{ name, dtype: 'float32', levels, values: valuesOf('float32', hot) }];
      },
      finish() {
        const notice = (text: string): void => job.notice({ text, column: name });
        if (!given.values) {
          const first = listed(
            values.map((value) => quoted(value.slice(0, 20))),
            4,
          );
          notice(
            `${quoted(name)} has ${counted(values.length, 'place')}, for ${first}. The manifest lists them all, as the column's features.`,
          );
          noticeEmptyClasses(name, values, job, 'multi-hot');
        }
        if (labels.dropped > 0)
          notice(`${quoted(name)}: ${counted(labels.dropped, 'label')} had no place, and went.`);
        return { values, learned: given.learned ?? (!given.values && context.trainingMark) };
      },
    };
  },
});

// What a user should know about the columns that vocab has made, or has yet to make.
import { percent, quoted, shellWord } from '../../base/wording.js';
import type { ColumnInfo } from '../../columns/dataset.js';
import { stepText } from '../../config/step-item.js';
import type { SettingsOf } from '../../config/transforms.js';
import type { Job } from '../../system/job.js';
import { idsOfValues } from './training-values.js';

/**
 * Warns that `label` holds strings, as it does when it comes from folder names. The user would
 * otherwise find out only when Keras fails.
 */
export function noticeTextLabel(columns: readonly ColumnInfo[], job: Job): void {
  if (columns.find(({ name }) => name === 'label')?.dtype !== 'string') return;
  job.notice({
    text: '"label" holds strings, which no Keras loss takes. --transform label=vocab makes ids of them.',
    column: 'label',
    fixes: [{ label: 'Make ids of them', change: { transform: { label: 'vocab' } } }],
  });
}

/** Warns of a class whose value usually means that a row has no label. */
export function noticeEmptyClasses(
  column: string,
  values: readonly string[],
  job: Job,
  step: string,
): void {
  for (const value of ['-1', ''].filter((own) => values.includes(own)))
    job.notice({
      text: `${quoted(column)}: ${step} made a class of ${value || 'the empty string'}, which often means that there is no label. If so, remove those rows first, with a step such as filter.`,
      column,
    });
}

/** Warns of two columns, such as a history and its next item, that give one item two ids. */
export function noticeSeparateVocabularies(
  all: readonly (SettingsOf<'vocab'> & { column: string })[],
  job: Job,
): void {
  const learned = all.filter((own) => own.learned);
  for (const [index, later] of learned.entries()) {
    if (index === 0) continue;
    const ids = idsOfValues(later.values!, later.first);
    for (const { column, values, first } of learned.slice(0, index)) {
      const share =
        values!.filter((value) => ids.has(value)).length / Math.min(ids.size, values!.length);
      const differ = values!.some((value, at) => (ids.get(value) ?? first! + at) !== first! + at);
      if (share > 0.5 && differ)
        job.notice(
          `${quoted(column)} and ${quoted(later.column)} hold the same items (${percent(share)} of the smaller vocabulary), and each has its own ids for them. To share the ids, use the one step ${shellWord(stepText({ vocab: { columns: [column, later.column] } }))}.`,
          `vocabularies ${later.column}`,
        );
    }
  }
}

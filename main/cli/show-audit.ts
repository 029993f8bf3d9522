import { counted, percent, quoted } from '../../app/base/wording.js';
import type { Audit } from '../../app/calls/audit.js';
import { table } from './text.js';

export function showAudit({ rows, columns, waste }: Audit): string[] {
  const lines = columns.map(({ name, length, cells, paddingCells, padding, reason }) => [
    name,
    String(length ?? 'varies'),
    padding ? quoted(padding.value).replace(/^"([-\w.+]+)"$/, '$1') : '',
    padding?.side ?? '',
    padding ? percent(paddingCells / cells) : 'none',
    reason,
  ]);
  return [
    ...(lines.length > 0
      ? [
          ...table(
            [['column', 'length', 'pad value', 'side', 'padding', 'because'], ...lines],
            'lrrlrl',
          ),
          '',
        ]
      : []),
    waste > 0
      ? `${counted(rows, 'row')}; the padded columns are ${percent(waste)} padding. Add --unpad to plan or convert to strip it.`
      : `${counted(rows, 'row')}; no padding was found.`,
  ];
}

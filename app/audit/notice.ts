import { listed, quoted } from '../base/wording.js';
import type { ColumnAudit } from './audit.js';

/** Such as `"ids" with 0 on the right`, for each padded column. */
export function describePadding(padded: readonly ColumnAudit[]): string {
  const findings = padded.map(({ name, padding }) => {
    const side = padding!.side === 'both' ? 'either side' : `the ${padding!.side}`;
    return `${quoted(name)} with ${padding!.value || 'the empty string'} on ${side}`;
  });
  return listed(findings, 4);
}

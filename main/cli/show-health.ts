import type { Health } from '../../app/calls/doctor.js';
import { describeHealth, healthTitle } from '../../app/calls/doctor-text.js';
import { table } from './text.js';

export function showHealth(health: Health): string[] {
  return [
    healthTitle(health),
    '',
    ...table(describeHealth(health), 'lll'),
    '',
    `--engine auto takes ${health.engine} here. Both engines write the same bytes.`,
  ];
}

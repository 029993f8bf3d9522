// A setting's value as the text of its field, and back.
import { flowText } from '../../config/step-item.js';
import { joinItems, splitItems } from '../../config/step-texts.js';
import { decodeYaml } from '../../config/yaml.js';
import type { DeclaredField } from './fields.js';

export function fieldText(value: unknown): string {
  if (value === undefined || value === null) return '';
  if (Array.isArray(value)) return joinItems(value.map(fieldText));
  return typeof value === 'string' ? value : flowText(value);
}

/** What the text may stand for, the likeliest first. The name 007 must not become the number 7. */
function readingsOf(text: string): unknown[] {
  if (/^\s*(true|false)\s*$/.test(text)) return [text.includes('true'), text];
  const number = text.trim() === '' ? NaN : Number(text);
  if (!Number.isFinite(number)) return [text];
  return String(number) === text.trim() ? [number, text] : [text, number];
}

function collectionIn(text: string): unknown[] {
  try {
    return /^\s*[[{]/.test(text) ? [decodeYaml(text, 'It')] : [];
  } catch {
    // It is then plain text, and the field's schema says whether that will do.
    return [];
  }
}

/** The first reading that the field accepts or, failing that, the one whose error is the most use. */
export function fieldValue({ schema, takesList, control }: DeclaredField, text: string): unknown {
  if (text === '') return undefined;
  const readingsAs = control.startsWith('column') ? (own: string) => [own] : readingsOf;
  const items = splitItems(text).map(readingsAs);
  const lists = [
    items.map(([first]) => first),
    items.map((own) => own.find((value) => typeof value === 'number') ?? own[0]),
    items.map((own) => own.find((value) => typeof value === 'string')),
  ];
  const readings = [...collectionIn(text), ...(takesList ? lists : readingsAs(text))];
  return (
    readings.find((value) => schema.safeParse(value).success) ??
    readings.find((value) => typeof value !== 'string') ??
    text
  );
}

// In a list of numbers, a comma may part two of them or group the digits of one, as in 1,024.
import { UsageError } from '../base/errors.js';

const GROUPED = /^[1-9]\d{0,2}(,\d{3})+$/;
/** Nobody writes 24 as 024, so such digits belong to the number before the comma. */
const ZERO_GROUP = /(?<![\w.])\d{1,3},0\d\d(?![\w])/;

export function isGroupedNumber(text: string): boolean {
  return GROUPED.test(text);
}

/** The remedy for `digits`, such as 1,024, where they may be one number or two. */
export function oneNumberOrTwo(digits: string): string {
  return `${digits} could be one number or two. Write ${digits.replaceAll(',', '')} for one, or ${digits.split(',').map(Number).join(', ')} for two`;
}

/** The first digits in `text` that a parser would take for two numbers, although they are one. */
export function findSplitNumber(text: string): string | undefined {
  return ZERO_GROUP.exec(text)?.[0];
}

/** Where a rising list falls to what could be the thousands of the next three digits. */
function findFall(parts: readonly string[]): string | undefined {
  const at = parts.findIndex((part, index) => {
    const [before, own] = [Number(parts[index - 1]), Number(part)];
    const isThousands = own < before && (own < 10 || before >= 1000);
    return isThousands && isGroupedNumber(`${part},${parts[index + 1]}`);
  });
  return at < 0 ? undefined : `${parts[at]},${parts[at + 1]}`;
}

/**
 * The items of a list of numbers that usually rises, such as `32,64` or `512, 1,024`. Every comma
 * parts two items if that gives a rising list. Otherwise, commas without a space group digits where
 * the other items are parted by spaces. Throws if it cannot be told which is meant.
 */
export function splitNumbers(text: string): string[] {
  const parts = text.split(/[\s,]+/).filter(Boolean);
  const split = findSplitNumber(text);
  const rises = parts.every((part, at) => at === 0 || Number(part) > Number(parts[at - 1]));
  if (rises && !split) return parts;
  const words = text.split(/,?\s[\s,]*|,$/).filter(Boolean);
  const areNumbers = words.every((word) => !word.includes(',') || isGroupedNumber(word));
  const isOne = words.length === 1 && split !== undefined && parts.length === 2;
  if (areNumbers && (words.length > 1 || isOne))
    return words.map((word) => word.replaceAll(',', ''));
  const doubtful = split ?? findFall(parts);
  if (doubtful) throw new UsageError(`${oneNumberOrTwo(doubtful)}.`);
  return parts;
}

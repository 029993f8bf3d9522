// Random numbers that are the same each time.
import { mix } from '../../../app/profile/mix.js';

export class Dice {
  #throws = 0;

  /** Above 0 and below 1. */
  uniform(): number {
    return (mix(7, this.#throws++) + 0.5) / 2 ** 32;
  }

  below(end: number): number {
    return Math.floor(this.uniform() * end);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** A length with a long tail, as those of real text and speech have. */
  length(median: number, spread: number, most: number): number {
    const length = Math.round(median * Math.exp(spread * this.normal()));
    return length >= 2 && length <= most ? length : this.length(median, spread, most);
  }
}

export function times<Item>(count: number, make: () => Item): Item[] {
  return Array.from({ length: count }, make);
}

export function jsonLines(rows: number, makeRow: (dice: Dice) => object): string {
  const dice = new Dice();
  return times(rows, () => `${JSON.stringify(makeRow(dice))}\n`).join('');
}

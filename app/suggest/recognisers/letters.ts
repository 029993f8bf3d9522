// Sequences that are written as letters: proteins, DNA, molecules or names.
import { isFloat } from '../../columns/dtype.js';
import { findLabel, ID_NAME } from '../labels.js';
import { mention, namesOf, type Offer } from '../offer.js';
import { scalarsOf, type Sample } from '../sample.js';
import type { SampledColumn } from '../sampled-column.js';
import { best, mean, shareOf } from '../statistics.js';

const RESIDUES = /^([A-Z*.?-]+|[a-z*.?-]+|[ACGTUNacgtun-]+)$/;
const SMILES = /^(?=.*[Cc])([BCNOPSFIbcnops\d()=#/\\.%+-]|Cl|Br|\[[^\]]+\])+$/;
const ONE_WORD = /^[\p{L}\p{M}' -]+$/u;

function alphabetOf({ texts }: SampledColumn): number {
  return new Set(texts.flatMap((text) => Array.from(text.slice(0, 500)))).size;
}

function holdsLetters(sample: Sample, column: SampledColumn): boolean {
  if (!column.isString || column.distinct * 4 < sample.rows || column.isNamed(ID_NAME))
    return false;
  const length = mean(column.lengths);
  if (column.matching(RESIDUES) > 0.95 && length >= 8) return true;
  if (column.matching(SMILES) > 0.9 && column.matching(/[(=]/) > 0.2) return true;
  // Names or words count only where there is little else.
  return (
    sample.columns.length <= 2 &&
    column.matching(ONE_WORD) > 0.9 &&
    column.words < 2.5 &&
    !sample.columns.some(({ rank, words }) => rank > 0 || words >= 2.5)
  );
}

export function letters(sample: Sample): Offer[] {
  const names = namesOf(sample.columns).join();
  const isFasta = names === 'id,description,sequence';
  const columns = isFasta
    ? sample.columns.slice(2)
    : scalarsOf(sample).filter((own) => holdsLetters(sample, own));
  const main = best(columns, (own) => mean(own.lengths) + alphabetOf(own) / 100);
  if (!main) return [];
  const { lengths } = main;
  // Such as a protein's secondary structure, which has a letter for each residue.
  const aligned = scalarsOf(sample).filter(
    (own) =>
      own !== main &&
      own.isString &&
      new Set(lengths).size > 1 &&
      shareOf(own.lengths, (length, row) => length === lengths[row]) === 1,
  );
  const lists = [main, ...aligned];
  const label = isFasta ? undefined : findLabel(sample, lists);
  // Nothing says which of several measured properties is the target, so all of them stay.
  const scores =
    label?.kind === 'score'
      ? scalarsOf(sample).filter((own) => isFloat(own.info.dtype) && !own.hasGaps)
      : [];
  const targets = label ? [...new Set([...namesOf(scores), label.name])] : [];
  return [
    {
      title: `An id for each letter of ${mention(main)}`,
      reason: `${mention(main)} has about ${Math.round(mean(lengths))} letters in each row, from an alphabet of ${alphabetOf(main)}${label ? `, and ${label.evidence}` : ''}.`,
      steps: [
        ...(label?.steps ?? []),
        { select: [...namesOf(lists), ...targets] },
        ...lists.flatMap(({ name }) => [{ chars: name }, { vocab: name }]),
      ],
      keeps: [...lists, ...scores, ...(label?.columns ?? [])],
      shares: { examples: sample.totalRows, stratify: label?.stratify },
      isFinal: mean(lengths) >= 20,
    },
  ];
}

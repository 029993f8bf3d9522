// A table for each recording, with its class in the folder's name or its outcome in another table.
import path from 'node:path';
import { countsOf } from '../../base/lists.js';
import { counted } from '../../base/wording.js';
import { folderLabels } from '../../sources/files/folder-labels.js';
import { clocksOf, counterIn, type Clock } from '../clock.js';
import { Grouping } from '../grouping.js';
import { classLabel, isCategory } from '../labels.js';
import { matrixSteps, momentOf, sequenceSteps } from '../moment.js';
import { freeName, mention, namesOf, type Context, type Offer } from '../offer.js';
import { findOutcomes } from '../outcomes.js';
import { isFreeText } from '../prose.js';
import type { Sample } from '../sample.js';
import { least, shareOf } from '../statistics.js';
import { orderText } from '../timeline-text.js';
import { timelineOf } from '../timeline.js';

const LEAST_FILES = 3;
const SHARD_NAME = /^(part|shard|chunk|data)[-_]\d|-of-\d/;

/** A column of times or, whatever its name, a first column that rises within each file. */
function clockOfFiles(sample: Sample, grouping: Grouping): Clock | undefined {
  const rises = ({ numbers }: Clock, isSorted: boolean): boolean =>
    shareOf(grouping.steps(numbers, isSorted), (step) => step > 0) > 0.9;
  const named = clocksOf(sample).find((own) => !own.isUnsortable && rises(own, true));
  const [first, second] = sample.columns;
  if (named || !second || !first!.isNumeric || first!.hasGaps) return named;
  const counter = counterIn(first!);
  return rises(counter, false) && grouping.follows(counter) ? counter : undefined;
}

export async function recordings(sample: Sample, { job }: Context): Promise<Offer[]> {
  const { files, columns, config } = sample;
  const paths = files.map((file) => file.path);
  const areParts =
    files.some(({ lone, partitions }) => lone || partitions?.size) ||
    SHARD_NAME.test(path.basename(paths[0]!));
  if (
    files.length < LEAST_FILES ||
    areParts ||
    columns.some((own) => own.rank > 0 || isFreeText(own))
  )
    return [];
  const grouping = new Grouping(sample, sample.fileOfRow);
  const clock = clockOfFiles(sample, grouping);
  const { measures, categories, statics } = momentOf(sample, {
    keys: [],
    clock,
    grouping,
    isRegular: true,
  });
  const timeline = timelineOf(sample);
  const hasOwnKeys =
    timeline?.keys.some((key) => !grouping.isConstant(key)) && (timeline.item ?? !clock);
  if (measures.length === 0 || grouping.rowsEach < 2 || hasOwnKeys) return [];

  const folderOf = folderLabels(paths, config);
  const outcomes = await findOutcomes(sample, job);
  // Files that take up the time where the one before ends are parts of one series.
  if (!folderOf && !outcomes && clock && new Grouping(sample).follows(clock)) return [];
  const [name, folder] = [
    freeName(sample, 'name'),
    freeName(sample, folderOf && !outcomes ? 'label' : 'folder'),
  ];
  const inFile = folderOf ? undefined : statics.findLast(isCategory);
  const label =
    inFile &&
    classLabel(
      sample,
      inFile,
      grouping.groups.map(([row]) => row!),
    );
  const isByFolder = folderOf !== undefined && !outcomes;
  const isRare = isByFolder && least(countsOf(paths.map(folderOf)).values()) < 2;
  const labels = outcomes?.names ?? (isByFolder ? [folder] : namesOf(inFile ? [inFile] : []));
  const labelText = outcomes
    ? `${outcomes.file} has a row for each file, which gives ${mention(...labels.map((own) => ({ name: own })))}.`
    : isByFolder
      ? 'The folders give the classes.'
      : label
        ? `${label.evidence}, one in each file.`
        : '';
  return [
    {
      title: labels.length > 0 ? 'A labelled example for each file' : 'An example for each file',
      reason:
        `The ${counted(files.length, 'file')} have about ${Math.round(grouping.rowsEach)} rows each, and ${orderText(clock)}. Each example has ${mention(...measures)} at each step, scaled by the training split. ${labelText}`.trim(),
      steps: [
        { origin: { file: name, ...(folderOf && { folder }) } },
        ...sequenceSteps(
          sample,
          folderOf ? [folder, name] : [name],
          clock,
          inFile && !outcomes ? [inFile] : [],
        ),
        ...(outcomes ? [outcomes.join(name)] : []),
        ...matrixSteps(sample, measures, [...namesOf(categories), ...labels]).steps,
        ...categories.map((own) => ({ vocab: own.name })),
        ...(outcomes?.steps ?? (isByFolder ? [{ vocab: folder }] : (label?.steps ?? []))),
      ],
      keeps: [...categories, ...(outcomes?.columns ?? [])],
      shares: isRare
        ? undefined
        : {
            examples: files.length,
            stratify: outcomes ? outcomes.stratify : isByFolder ? folder : label?.stratify,
          },
    },
  ];
}

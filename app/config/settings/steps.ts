// The settings that change the rows after they are read, and that divide them into splits.
import * as z from 'zod';
import { byName, mapValues, oneOrMore } from '../forms.js';
import { stepItem, stepText, type StepItem } from '../step-item.js';
import { transformSchema, transformText, type Transform } from '../transforms.js';
import {
  padValue,
  paths,
  shapeSetting,
  shapeSettingText,
  share,
  splitName,
  unpadRule,
  type ShapeSetting,
} from '../values.js';
import { setting } from './declaration.js';
import { byColumn, listsByColumn, NUMBER, SPLITS } from './flag-syntax.js';

export const STEP_SETTINGS = {
  shape: setting({
    schema: byName(shapeSetting).default(() => new Map<string, ShapeSetting>()),
    stage: 'steps',
    help: 'give a flat list a shape such as ?x128, or the shape that the column @OTHER holds; with --dtype it also reads raw bytes; repeatable',
    flag: {
      heading: 'Reading',
      value: 'COL=S',
      syntax: byColumn('indexOf', "--shape 'frames=?x128'", shapeSettingText),
    },
    control: { label: 'Shape', place: "a column's line", custom: true },
    written: (shapes) => mapValues(shapes, shapeSettingText),
    namesColumns: true,
  }),
  unpad: setting({
    schema: z.boolean().default(false),
    stage: 'steps',
    help: 'find the padding that the data already has, and strip it',
    flag: { heading: 'Reading' },
    control: { label: 'Strip padding that the data has', place: 'More layout options' },
  }),
  unpadBy: setting({
    schema: byName(unpadRule).default(() => new Map<string, string>()),
    stage: 'steps',
    help: "strip a column's padding by the rule mask:COL, length:COL, value:V or like:COL; use left-length or left-value for padding on the left; repeatable",
    flag: {
      heading: 'Reading',
      value: 'COL=RULE',
      syntax: byColumn('indexOf', '--unpad-by ids=value:0'),
    },
    control: { label: 'Unpad by', place: "a column's line", custom: true },
    namesColumns: true,
    outdates: ['unpadValue'],
  }),
  unpadValue: setting({
    schema: byName(padValue).default(() => new Map<string, string>()),
    stage: 'steps',
    help: 'the one value that unpad-by may strip from a column; a row that is padded with another value is a bad row',
    namesColumns: true,
  }),
  steps: setting({
    schema: z.array(stepItem, 'expected a list of steps').readonly().default([]),
    stage: 'steps',
    help: "change the rows or the columns, as in 'filter: label >= 0'; repeat it for several, which run in order; under run it adds to the pipeline's steps",
    flag: {
      heading: 'Reading',
      name: 'step',
      value: 'STEP',
      syntax: {
        parse: (text, before: string[] = []) => [...before, text],
        spell: (steps: StepItem[]) => steps.map(stepText),
      },
    },
    control: { label: 'Steps', place: 'the left pane', custom: true },
  }),
  transform: setting({
    schema: byName(oneOrMore(transformSchema)).default(() => new Map<string, Transform[]>()),
    stage: 'steps',
    help: 'after the steps, replace a column by tokenize:PATH, vocab[:PATH], log-mel, audio[:RATE,mono], normalize or model:PATH; repeat it for several, which run in order',
    flag: {
      heading: 'Reading',
      value: 'COL=KIND[:ARG]',
      syntax: listsByColumn('--transform audio=log-mel', transformText),
    },
    control: { label: 'Transform', place: "a column's line", custom: true },
    written: (chains) =>
      mapValues(chains, (chain) => chain.map((own) => transformText(own) ?? own)),
    namesColumns: true,
  }),
  split: setting({
    schema: byName(
      z.union([share, paths], 'expected a share above 0 and up to 1, or paths'),
      splitName,
    ).default(() => new Map<string, number | string[]>()),
    stage: 'read',
    help: 'divide the rows by random shares, as in train=0.9,test=0.1, or put files in a split, as in test=PATH; repeatable',
    flag: { heading: 'Reading', value: 'NAME=PART', syntax: SPLITS },
    control: { label: 'Splits', place: 'the right pane', custom: true },
    local: true,
  }),
  stratify: setting({
    schema: z.string().optional(),
    stage: 'read',
    help: 'give each share in --split the same mix of this column, to within a row',
    flag: { heading: 'Reading', value: 'COL' },
    control: { label: 'Stratify by', place: 'Splits', choices: 'columns', unset: 'Nothing' },
    namesColumns: true,
  }),
  keepTogether: setting({
    schema: z.string().optional(),
    stage: 'read',
    help: "rows that agree in this column go to the same share in --split, so the shares' sizes are approximate; without --stratify, a value keeps its share as data is added",
    flag: { heading: 'Reading', value: 'COL' },
    control: { label: 'Keep together', place: 'Splits', choices: 'columns', unset: 'Nothing' },
    outdates: (column, saved) => (column === saved.keepTogether ? [] : ['edition']),
    namesColumns: true,
  }),
  seed: setting({
    schema: z
      .int()
      .min(0)
      .max(2 ** 32 - 1)
      .default(0),
    stage: 'steps',
    help: 'the random seed for --split, --shuffle and the order of packs',
    flag: { heading: 'Reading', value: 'N', syntax: NUMBER },
    control: { label: 'Seed', place: 'Splits' },
  }),
};

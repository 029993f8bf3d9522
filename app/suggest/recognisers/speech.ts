// Clips with transcripts, in a table or in files beside them.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { convertPathToPattern } from 'tinyglobby';
import type { StepItem } from '../../config/step-item.js';
import { findMedia, transcriptOf, type MediaColumn } from '../media-column.js';
import { freeName, mention, term, type Offer } from '../offer.js';
import { entriesOf } from '../outcomes.js';
import { scalarsOf, type Sample } from '../sample.js';

const LEAST_SPEAKERS = 20;

interface Transcripts {
  /** The columns of the clips and of the texts, once `steps` have run. */
  audio: string;
  text: string;
  steps: StepItem[];
  /** The settings of `log-mel` that choose a part of each recording. */
  part?: Record<string, string>;
  evidence: string;
}

/** The settings that name the columns with the start and the end of each part of a recording. */
export function partOf(sample: Sample): Record<string, string> {
  const named = (pattern: RegExp): string | undefined =>
    scalarsOf(sample).find((own) => own.isNumeric && own.isNamed(pattern))?.name;
  const [start, end, duration] = [
    /^(offset|start|begin)(.?time)?$/,
    /^end(.?time)?$/,
    /^duration$/,
  ].map(named);
  if (start === undefined) return {};
  return { start, ...(end ? { end } : duration && { duration }) };
}

function inKaldiFiles(sample: Sample): Transcripts | undefined {
  const { dir, base } = path.parse(sample.files[0]!.path);
  const [recordings, texts] = [path.join(dir, 'wav.scp'), path.join(dir, 'text')];
  if (!['segments', 'wav.scp'].includes(base) || !existsSync(texts)) return undefined;
  const clips = { join: { source: recordings, names: ['recording', 'audio...'], by: 'recording' } };
  return {
    audio: 'audio',
    text: 'text',
    steps: [
      ...(base === 'segments' ? [clips] : []),
      { join: { source: texts, names: ['id', 'text...'], by: 'id' } },
    ],
    part: partOf(sample),
    evidence: "The folder has Kaldi's wav.scp and text",
  };
}

function inTable(sample: Sample, media: MediaColumn): Transcripts | undefined {
  const text = transcriptOf(sample, media);
  const evidence = text && `Each row has a clip, and ${mention(text)} says what is spoken`;
  return (
    text && {
      audio: media.name,
      text: text.name,
      steps: media.steps,
      part: partOf(sample),
      evidence: evidence!,
    }
  );
}

/** Lines of a clip's name and then its words, in a file of the clip's folder, as in LibriSpeech. */
function besideClips(sample: Sample, media: MediaColumn): Transcripts | undefined {
  const clips = sample.files.map((file) => file.path);
  if (clips[0] !== media.columns[0]!.cells[0]) return undefined;
  const { dir, name } = path.parse(clips[0]!);
  const file = entriesOf(dir)
    .filter((own) => /\.(txt|trans)$/i.test(own))
    .slice(0, 8)
    .find((own) =>
      readFileSync(own, 'utf8')
        .split('\n')
        .some((line) => line.startsWith(`${name} `)),
    );
  if (!file) return undefined;
  let top = dir;
  while (!clips.every((clip) => !path.relative(top, clip).startsWith('..')))
    top = path.join(top, '..');
  const base = path.basename(file);
  const pattern = `${convertPathToPattern(top)}/**/${base.replace(/^[^.]*\d[^.]*/, '*')}`;
  const [id, text] = [freeName(sample, 'id'), freeName(sample, 'text')];
  const source = clips.every((clip) => path.dirname(clip) === dir) ? file : pattern;
  return {
    audio: media.name,
    text,
    steps: [
      { origin: { file: id } },
      { join: { source, delimiter: ' ', names: [id, `${text}...`], by: id } },
    ],
    evidence: `Files such as ${base} have a line for each clip`,
  };
}

export function speech(sample: Sample): Offer[] {
  const media = findMedia(sample, 'audio');
  const found =
    inKaldiFiles(sample) ?? (media && (inTable(sample, media) ?? besideClips(sample, media)));
  if (!found) return [];
  const { audio, text, part } = found;
  const speaker = scalarsOf(sample).find(
    (own) =>
      own.isNamed(/^(speaker|client)(.?id)?$/) && !own.hasNulls && own.distinct >= LEAST_SPEAKERS,
  );
  return [
    {
      title: 'Recognise the speech in each clip',
      reason: `${found.evidence}. Each example has log-mel frames, and an id for each character in lower case, ready for CTC.`,
      steps: [
        ...found.steps,
        { 'log-mel': { column: audio, ...part } },
        { derive: { [text]: `lower(${term({ name: text })})` } },
        { chars: text },
        { vocab: text },
        { select: [audio, text] },
      ],
      shares: { examples: sample.totalRows, keepTogether: speaker?.name },
      isFinal: true,
    },
  ];
}

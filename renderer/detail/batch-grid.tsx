// Draws a batch: a line of cells for each list, with what is cut outside the padded shape.
import { memo, type CSSProperties, type ReactNode } from 'react';
import { counted, grouped } from '../../app/base/wording.js';
import type { BatchLine, BatchPicture } from '../../app/session/api.js';
import { REPEAT_TEXT, type LoadedPicture } from './batch-remainder.js';

const VALUE_PIXELS = 54;
/** The least cell widths at which a cell shows its value, and its borders. */
const TEXT_PIXELS = 36;
const BORDER_PIXELS = 5;
/** With more lines than this, a record is a matrix, and is drawn as a tile. */
const MOST_STACKED = 4;
const TILE_CELL_PIXELS = 8;
const PLACE_PIXELS = 96;
const MOST_PAD_TEXTS = 256;
/** Where cells are too narrow for their values, a line starts with this many as plain text. */
const MOST_RUN_TEXTS = 100;

interface Frame {
  picture: BatchPicture;
  /**
   * Widths in cells: the items cut from the start, the padded shape, the items cut from the end.
   */
  before: number;
  body: number;
  after: number;
  cell: number;
  tiles: boolean;
}

function Run(props: {
  kind: string;
  at: number;
  count: number;
  frame: Frame;
  texts?: string[];
  label?: string;
}): ReactNode {
  const { kind, at, count, frame, texts = [], label } = props;
  if (count <= 0) return null;
  return (
    <div className={`run ${kind}`} style={{ left: at * frame.cell, width: count * frame.cell }}>
      {frame.cell >= TEXT_PIXELS &&
        texts.map((text, index) => (
          <span key={index} title={text}>
            {text}
          </span>
        ))}
      {kind === 'real' && frame.cell < TEXT_PIXELS && !frame.tiles && (
        <i>{texts.slice(0, MOST_RUN_TEXTS).join(' ')}</i>
      )}
      {label && count * frame.cell >= label.length * 7 + 6 && <b>{label}</b>}
    </div>
  );
}

function Segments(props: {
  segments: NonNullable<BatchLine['segments']>;
  at: number;
  frame: Frame;
}): ReactNode {
  const { segments, at, frame } = props;
  return (
    <div className="segments" style={{ left: at * frame.cell }}>
      {segments.map(
        ({ length, place, text }, index) =>
          length > 0 && (
            <span
              key={index}
              style={{ width: length * frame.cell }}
              title={`Segment ${index + 1}: ${place}, length ${grouped(length)}`}
            >
              {frame.cell < TEXT_PIXELS && !frame.tiles && text}
            </span>
          ),
      )}
    </div>
  );
}

function Line({ line, frame }: { line: BatchLine; frame: Frame }): ReactNode {
  const { picture, before, body, after } = frame;
  const padding = picture.width === null || line.outcome === 'cut' ? 0 : body - line.kept;
  const [realAt, padAt] = picture.padSide === 'left' ? [body - line.kept, 0] : [0, line.kept];
  const cut = (count: number): string | undefined =>
    frame.tiles ? undefined : `−${grouped(count)}`;
  const shownBefore = Math.min(before, line.before);
  const padTexts = Array<string>(Math.min(padding, MOST_PAD_TEXTS)).fill(picture.padText);
  return (
    <div className="cells">
      <Run
        kind="lost"
        frame={frame}
        at={before - shownBefore}
        count={shownBefore}
        label={cut(line.before)}
      />
      <Run
        kind={line.outcome === 'cut' ? 'lost' : 'real'}
        frame={frame}
        at={before + realAt}
        count={line.kept}
        texts={line.segments && frame.cell < TEXT_PIXELS ? [] : line.texts}
      />
      {line.segments && <Segments segments={line.segments} at={before + realAt} frame={frame} />}
      <Run kind="padding" frame={frame} at={before + padAt} count={padding} texts={padTexts} />
      <Run
        kind="lost"
        frame={frame}
        at={before + body}
        count={Math.min(after, line.after)}
        label={cut(line.after)}
      />
    </div>
  );
}

function describe(lines: readonly BatchLine[], width: number | null): string {
  const cells = { real: 0, padding: 0, cut: 0 };
  for (const { before, kept, after, outcome } of lines) {
    cells.cut += before + after + (outcome === 'cut' ? kept : 0);
    if (outcome === 'cut') continue;
    cells.real += kept;
    cells.padding += (width ?? kept) - kept;
  }
  return Object.entries(cells)
    .map(([kind, count]) => `${grouped(count)} ${kind}`)
    .join(', ');
}

export const BatchGrid = memo(function BatchGrid(props: {
  picture: LoadedPicture;
  pixels: number;
  showValues: boolean;
}): ReactNode {
  const { picture, pixels, showValues } = props;
  const lines = picture.records.flatMap((record) => record.lines);
  const most = (key: 'before' | 'kept' | 'after'): number =>
    Math.max(0, ...lines.map((line) => line[key]));
  const body = picture.width ?? Math.max(1, most('kept'));
  // A cut part is drawn at most a quarter as wide as the body. Its label gives the true count.
  const [before, after] = [most('before'), most('after')].map((count) =>
    Math.min(count, Math.ceil(body / 4)),
  );
  const tiles = !showValues && picture.records.some((record) => record.lines.length > MOST_STACKED);
  const cells = before! + body + after!;
  const fitting = Math.min(
    tiles ? TILE_CELL_PIXELS : VALUE_PIXELS * 1.4,
    (pixels - PLACE_PIXELS) / cells,
  );
  const cell = showValues ? Math.max(VALUE_PIXELS, fitting) : fitting;
  const frame = { picture, before: before!, body, after: after!, cell, tiles };
  const style = { '--cell': `${cell}px`, '--cells': `${cell * cells}px` } as CSSProperties;
  return (
    <ol
      className={`batch ${tiles ? 'tiles' : 'stack'} ${cell >= BORDER_PIXELS ? 'ruled' : ''}`}
      style={style}
    >
      {picture.records.map(({ place, lines: own, moreLines, isRepeat }, index) => (
        <li key={index} className={isRepeat ? 'repeat' : undefined}>
          <span className="place" title={isRepeat ? `${place} again` : undefined}>
            {isRepeat ? REPEAT_TEXT : place}
          </span>
          <div
            role="img"
            aria-label={describe(own, picture.width)}
            title={describe(own, picture.width)}
          >
            {own.map((line, at) => (
              <Line key={at} line={line} frame={frame} />
            ))}
            {moreLines > 0 && <span className="place">{counted(moreLines, 'more line')}</span>}
          </div>
        </li>
      ))}
    </ol>
  );
});

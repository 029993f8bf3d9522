// An image with its boxes, drawn in the coordinates of its pixels.
import { useMemo, type ReactNode } from 'react';
import type { Thumbnail } from '../../app/session/api.js';

export function dataUrlOf({ width, height, rgb }: Thumbnail['small']): string {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const pixels = new ImageData(width, height);
  pixels.data.fill(255);
  for (let at = 0; at < rgb.length; at++) pixels.data[at + Math.floor(at / 3)] = rgb[at]!;
  canvas.getContext('2d')!.putImageData(pixels, 0, 0);
  return canvas.toDataURL();
}

/** It goes inside an svg element. */
export function ImageAndBoxes({ width, height, small, boxes }: Thumbnail): ReactNode {
  const address = useMemo(() => dataUrlOf(small), [small]);
  return (
    <>
      <image href={address} width={width} height={height} preserveAspectRatio="none" />
      {boxes.map(({ corners: [x1 = 0, y1 = 0, x2 = 0, y2 = 0], name }, at) => (
        <rect
          key={at}
          className="box"
          x={x1}
          y={y1}
          width={Math.max(0, x2 - x1)}
          height={Math.max(0, y2 - y1)}
        >
          <title>{name}</title>
        </rect>
      ))}
    </>
  );
}

export function RowThumbnail({ image }: { image: Thumbnail }): ReactNode {
  const { width, height, boxes } = image;
  return (
    <svg
      className="thumbnail"
      role="img"
      aria-label={`An image, ${width} wide and ${height} high${boxes.length > 0 ? ', with its boxes' : ''}`}
      viewBox={`0 0 ${width} ${height}`}
      preserveAspectRatio="xMinYMid"
    >
      <ImageAndBoxes {...image} />
    </svg>
  );
}

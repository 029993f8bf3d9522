// A batch of images, each in the frame that it is padded to.
import type { ReactNode } from 'react';
import { REPEAT_TEXT, type LoadedPicture } from './batch-remainder.js';
import { ImageAndBoxes } from './thumbnail.js';

export function BatchImages({ picture }: { picture: LoadedPicture }): ReactNode {
  const { frame, padSide, records } = picture;
  return (
    <div className="batch-images">
      {records.map(({ place, image, isRepeat }, at) => {
        if (!image) return undefined;
        const { thumbnail, kept } = image;
        const { width, height } = frame ?? kept;
        const [x, y] = padSide === 'left' ? [width - kept.width, height - kept.height] : [0, 0];
        const isCut = kept.width < thumbnail.width || kept.height < thumbnail.height;
        const text = `${kept.height} × ${kept.width}${isCut ? `, cut from ${thumbnail.height} × ${thumbnail.width}` : ''}`;
        return (
          <figure key={at} className={isRepeat ? 'repeat' : undefined}>
            <svg
              role="img"
              aria-label={`${place}: ${text}, in ${height} × ${width}`}
              viewBox={`0 0 ${width} ${height}`}
              style={{ aspectRatio: width / height }}
            >
              <svg
                x={x}
                y={y}
                width={kept.width}
                height={kept.height}
                viewBox={`${kept.left} ${kept.top} ${kept.width} ${kept.height}`}
              >
                <ImageAndBoxes {...thumbnail} />
              </svg>
            </svg>
            <figcaption title={place}>{isRepeat ? REPEAT_TEXT : text}</figcaption>
          </figure>
        );
      })}
    </div>
  );
}

import { memo, type ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceLine, XAxis, YAxis } from 'recharts';
import { counted, percent } from '../../app/base/wording.js';
import { fingerprint } from '../../app/config/forms.js';
import { WORTH_A_BUCKET, type WasteCurve } from '../../app/plan/waste-curve.js';
import { useSize } from '../controls/use-size.js';

interface Props {
  curve: WasteCurve;
  /** The number of buckets in use. */
  count: number;
  /** The axis that the padding is counted along, where others vary too. */
  axis?: string;
  /** What the curve shows. */
  measure: string;
  onPick(count: number): void;
}

function Point(
  props: { cx?: number; cy?: number; index?: number } & Omit<Props, 'axis' | 'measure'>,
): ReactNode {
  const { cx, cy, index = 0, curve } = props;
  return (
    <g
      className={index + 1 === props.count ? 'point chosen' : 'point'}
      onClick={() => props.onPick(index + 1)}
    >
      <title>{`${counted(index + 1, 'bucket')}: ${percent(curve.wastes[index]!)} padding`}</title>
      <circle cx={cx} cy={cy} r={9} />
      <circle cx={cx} cy={cy} r={index + 1 === props.count ? 4.5 : 2.5} />
    </g>
  );
}

export const WasteChart = memo(
  function WasteChart({ axis, measure: title, ...props }: Props): ReactNode {
    const { wastes, enough } = props.curve;
    const [size, measure] = useSize();
    const data = wastes.map((waste, index) => ({ count: index + 1, waste }));
    return (
      <figure className="waste">
        <div ref={measure} aria-hidden>
          {size && (
            <LineChart
              {...size}
              data={data}
              margin={{ top: 8, right: 10 }}
              accessibilityLayer={false}
            >
              <CartesianGrid vertical={false} />
              <XAxis
                dataKey="count"
                height={20}
                tickLine={false}
                interval={0}
                padding={{ left: 8 }}
              />
              <YAxis
                width={36}
                tickCount={3}
                axisLine={false}
                tickLine={false}
                tickFormatter={(waste: number) => `${Math.round(waste * 100)}%`}
              />
              <ReferenceLine x={enough} />
              <Line
                dataKey="waste"
                isAnimationActive={false}
                activeDot={false}
                dot={<Point {...props} />}
              />
            </LineChart>
          )}
        </div>
        <figcaption className="muted">
          {title}
          {axis && ` along ${axis}`} by number of buckets. After {enough}, one more saves under{' '}
          {WORTH_A_BUCKET * 100} points.
        </figcaption>
      </figure>
    );
  },
  // Moving an edge gives an equal curve, which is not worth drawing again.
  (a, b) =>
    fingerprint([a.curve, a.count, a.axis, a.measure]) ===
    fingerprint([b.curve, b.count, b.axis, b.measure]),
);

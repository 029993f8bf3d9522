// One HTML file, with no script and nothing to fetch, that shows what a job does to its data.
import { counted, grouped, percent, shapeText } from '../base/wording.js';
import {
  describePacking,
  describeRows,
  describeTrained,
  stepTable,
  usedCounts,
} from '../plan/ledger.js';
import { lossTable } from '../plan/losses.js';
import { strategyFor } from '../plan/strategies/list.js';
import { dimensionName, packWidths, type Plan } from '../plan/types.js';
import type { Profile } from '../profile/profile.js';
import { markup, render, table, type Html } from './html.js';
import { histogramChart, packsChart } from './report-charts.js';

const MOST_CLASSES = 50;

const STYLE = markup`
:root { color-scheme: light dark; --page: #fff; --text: #1b1f27; --muted: #5a6270; --rule: #e2e5ea; --real: #3a73de; --lost: #b92a1f }
@media (prefers-color-scheme: dark) { :root { --page: #16181d; --text: #e6e8ec; --muted: #a0a8b6; --rule: #2c313a; --real: #5b8fee; --lost: #ff948a } }
body { max-width: 760px; margin: 32px auto; padding: 0 16px; background: var(--page); color: var(--text); font: 14px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
h1 { font-size: 24px; margin: 0 } h2 { font-size: 16px; margin: 32px 0 8px } figure { margin: 0 0 20px } span { color: var(--muted) }
table { width: 100%; border-collapse: collapse } th, td { padding: 3px 0 3px 12px; border-bottom: 1px solid var(--rule); text-align: right; font-weight: 400 }
th:first-child { padding-left: 0; text-align: left } thead th { color: var(--muted) } pre { white-space: pre-wrap; font-size: 12px }
svg text { fill: var(--muted); font-size: 11px; text-anchor: middle } line { stroke: var(--text); stroke-dasharray: 3 2 }
.real { fill: var(--real) } .over { fill: var(--lost) } .padding { fill: var(--rule) } .packs rect { stroke: var(--page) }
`;

function histograms({ columns }: Profile, plan: Plan): Html {
  return plan.dimensions.flatMap(({ members, limit }, dimension) => {
    const { column, axis } = members[0]!;
    const own = columns
      .find(({ name }) => name === column)
      ?.lengths.find((lengths) => lengths.axis === axis);
    if (!own) return [];
    const names = members
      .map((member) => dimensionName(plan, { members: [member], limit }))
      .join(', ');
    const widths = strategyFor(plan).pads
      ? plan.buckets.map((bucket) => bucket.widths[dimension]!)
      : [limit ?? []].flat();
    const figures = Object.entries({ min: own.min, ...own.percentiles, max: own.max }).map(
      ([name, length]) => `${name} ${grouped(length)}`,
    );
    const over = own.max > (limit ?? Infinity) && ` · beyond ${grouped(limit!)}: ${plan.overflow}`;
    return markup`<figure><figcaption><b>${names}</b> <span>${figures.join(' · ')}${over}</span></figcaption>${histogramChart(`Lengths of ${names}`, own.histogram, widths, limit ?? Infinity)}</figure>\n`;
  });
}

function layout(plan: Plan): Html {
  const { packing, buckets, dimensions } = plan;
  if (packing)
    return markup`<h2>Packs</h2><p>${describePacking(plan)}</p>${packWidths(plan).widths.map((width, group) => packsChart(group === 0 ? packing.samples : packing.secondSamples!, width))}`;
  const header = [
    'Bucket',
    ...dimensions.map((dimension) => `Width of ${dimensionName(plan, dimension)}`),
    'Records',
  ];
  return (
    strategyFor(plan).hasBuckets &&
    markup`<h2>Buckets</h2>${table(
      header,
      buckets.map(({ widths, records }, at) => [at, ...widths, records].map(grouped)),
    )}`
  );
}

function losses(all: NonNullable<Plan['losses']>): Html {
  const { header, rows, more } = lossTable(all, MOST_CLASSES);
  return markup`<h2>Losses by ${all.column}</h2>${table(header, rows)}${more && markup`<p>${more}</p>`}`;
}

/** `remark` is said of the lengths. */
export function reportHtml(
  title: string,
  profile: Profile,
  plan: Plan,
  pipeline: string,
  remark?: string,
): string {
  const { ledger, notices } = plan;
  const keys = usedCounts(ledger);
  const [stepHeader, ...stepRows] = ledger.steps ? stepTable(ledger.steps) : [];
  const columns = plan.columns.map(({ name, dtype, shape }, at) => [
    name,
    dtype,
    shapeText(shape),
    ...keys.map((key) => grouped(ledger.columns[at]![key])),
  ]);
  const splits = plan.splits.map(
    ({ name, records }) => `${name} ${grouped(records.reduce((sum, count) => sum + count, 0))}`,
  );
  return render(markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title} · Hemline</title><style>${STYLE}</style></head>
<body><main><h1>${title}</h1>
<p>${plan.strategy}: ${counted(plan.records, 'record')} (${splits.join(', ')}), ${percent(plan.efficiency)} real values.</p>
<h2>Lengths</h2>${remark !== undefined && markup`<p>${remark}</p>`}${plan.dimensions.length > 0 ? histograms(profile, plan) : markup`<p>No column varies in length.</p>`}
${layout(plan)}
<h2>Ledger</h2><p>${[describeRows(ledger), ...describeTrained(ledger)].join(' ')}</p>${stepHeader && table(stepHeader, stepRows)}${table(['Values of', 'dtype', 'shape', ...keys], columns)}
${plan.losses && losses(plan.losses)}
${notices.length > 0 && markup`<h2>Notices</h2><ul>${notices.map((notice) => markup`<li>${notice}</li>`)}</ul>`}
<h2>Pipeline</h2><details><summary>pipeline.yaml</summary><pre>${pipeline}</pre></details>
</main></body></html>
`);
}

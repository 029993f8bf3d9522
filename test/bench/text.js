// A chat log to ids and labels, beside a script that uses transformers.
import path from 'node:path';
import { output, SHARED } from '../environment.js';
import {
  overRounds,
  printRow,
  script,
  startTable,
  timeConvert,
  timeHemline,
  verdict,
} from './measure.js';

const TARGETS = { timesScript: 1.3, megabytes: 600 };
const CHATS = 20_000;
const FLAGS = [
  '--step=chat: {path: HuggingFaceTB/SmolLM2-135M-Instruct, messages: messages}',
  '--strategy=ragged',
];

/** @param {import('./measure.js').Bench} bench */
export async function benchText({ python, inputs, outputs }) {
  process.env.PYTHONPATH = path.join(SHARED, 'workloads');
  const [chats, out] = [path.join(inputs, 'chats.jsonl'), path.join(outputs, 'out')];
  output(python, [script('tables.py'), 'chats', chats, String(CHATS)]);
  const peer = [
    path.join(SHARED, 'workloads/baseline_raw.py'),
    'chats',
    inputs,
    path.join(outputs, 'peer'),
  ];
  // The tokenizer is fetched before the clock starts.
  timeHemline(['head', chats, FLAGS[0] ?? '']);
  const { seconds, megabytes, theirs } = await overRounds(() => {
    const own = timeConvert(chats, out, FLAGS);
    return { seconds: own.seconds, megabytes: own.megabytes, theirs: Number(output(python, peer)) };
  });
  timeHemline(['verify', out, '--against-source']);
  const met = theirs / seconds >= TARGETS.timesScript && megabytes < TARGETS.megabytes;
  startTable('Chats', 'Hemline s', 'Script s', 'Ratio', 'Peak MB', 'Target');
  printRow(
    'chats.jsonl',
    seconds,
    theirs,
    theirs / seconds,
    megabytes,
    verdict(`${TARGETS.timesScript}x, ${TARGETS.megabytes} MB`, met),
  );
}

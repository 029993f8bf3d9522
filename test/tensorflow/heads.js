// Answers each line of settings with what `head` gives for them, so that many small jobs share one
// process.
import { createInterface } from 'node:readline';
import { head, HemlineError } from '../../dist/app/index.js';

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {string[]} */
  const notices = [];
  try {
    const rows = await head(
      { rows: 1e7, ...JSON.parse(line) },
      { onNotice: (notice) => notices.push(notice) },
    );
    console.log(JSON.stringify({ rows: rows.map((row) => Object.fromEntries(row)), notices }));
  } catch (error) {
    if (!(error instanceof HemlineError)) throw error;
    console.log(JSON.stringify({ error: error.message }));
  }
}

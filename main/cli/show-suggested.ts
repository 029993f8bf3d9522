import { shellWord } from '../../app/base/wording.js';
import type { Suggested } from '../../app/calls/suggest.js';
import { commandWords } from '../../app/config/command.js';
import { toDraft } from '../../app/config/draft.js';
import { flagName } from '../../app/config/settings/table.js';
import type { Suggestion } from '../../app/config/suggestion.js';

/** The result with its settings spelt as a pipeline's file has them. */
export function asPipelines({ suggestions, notices }: Suggested): object {
  const spelt = ({ settings, ...rest }: Suggestion): object => ({
    ...rest,
    settings: Object.fromEntries(
      Object.entries(settings).map(([key, value]) => [flagName(key), value]),
    ),
  });
  return { suggestions: suggestions.map(spelt), notices };
}

/** A command to paste, with a line for each step and one for the flags after those. */
function commandLines({ settings }: Suggestion): string[] {
  const words = commandWords(toDraft(settings));
  if (!words) return ['Only a pipeline can hold this job, and --json gives it.'];
  const lines = ['hemline'];
  for (const [at, word] of [...words, '-o', 'out'].entries()) {
    if (word === '--step' || words[at - 2] === '--step') lines.push(` `);
    lines.push(`${lines.pop()} ${shellWord(word)}`);
  }
  return lines.map((line, at) => (at < lines.length - 1 ? `${line} \\` : line));
}

export function showSuggested({ suggestions }: Suggested): string[] {
  return suggestions.flatMap((suggestion, at) => [
    ...(at > 0 ? [''] : []),
    `${at + 1}. ${suggestion.title}`,
    `   ${suggestion.reason}`,
    ...(suggestion.tokenizer === undefined
      ? []
      : [`   The tokenizer is ${suggestion.tokenizer}. --tokenizer names another.`]),
    '',
    ...commandLines(suggestion).map((line) => `   ${line}`),
  ]);
}

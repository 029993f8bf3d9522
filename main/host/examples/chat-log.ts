// Chats about sums. A tokenizer of single characters lies beside them, so nothing is downloaded.
import { jsonLines, times, type Dice } from './dice.js';
import type { ExampleFiles } from './files.js';

const SPECIAL = ['<|pad|>', '<|start|>', '<|end|>'];
const TEMPLATE =
  '{% for message in messages %}<|start|>{{ message.role }}\n{{ message.content }}<|end|>\n{% endfor %}' +
  '{% if add_generation_prompt %}<|start|>assistant\n{% endif %}';

function exchange(dice: Dice): object[] {
  const numbers = times(dice.length(3, 0.5, 9), () => 1 + dice.below(99));
  let sum = numbers[0]!;
  const working = numbers.slice(1).map((number) => `${sum} and ${number} make ${(sum += number)}.`);
  return [
    { role: 'user', content: `What is the sum of ${numbers.join(' and ')}?` },
    { role: 'assistant', content: `${working.join(' ')} So the sum is ${sum}.` },
  ];
}

function tokenizer(): object {
  const ascii = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
  const vocab = Object.fromEntries([...SPECIAL, ...ascii].map((token, id) => [token, id]));
  const matching = { single_word: false, lstrip: false, rstrip: false, normalized: false };
  return {
    model: { type: 'BPE', vocab, merges: [] },
    added_tokens: SPECIAL.map((content, id) => ({ ...matching, id, content, special: true })),
    decoder: { type: 'Fuse' },
  };
}

export function chatLog(): ExampleFiles {
  const config = { pad_token: SPECIAL[0], eos_token: SPECIAL[2], chat_template: TEMPLATE };
  const opens = 'chats/chats.jsonl';
  const chats = jsonLines(500, (dice) => ({
    messages: times(dice.length(3, 0.5, 8) - 1, () => exchange(dice)).flat(),
  }));
  const files = {
    [opens]: chats,
    'chats/tokenizer/tokenizer.json': JSON.stringify(tokenizer()),
    'chats/tokenizer/tokenizer_config.json': JSON.stringify(config),
  };
  return { files, opens };
}

import { folderOf } from './files.js';

export const CHATML =
  '{% for m in messages %}<s>{{ m.role }}\n{{ m.content }}{% for call in m.tool_calls %}{{ call.function | tojson }}{% endfor %}<e>\n{% endfor %}{% if add_generation_prompt %}<s>assistant\n{% endif %}';

/** The folder of a tokenizer with a token for each ASCII character, after <pad>, <s> and <e>. */
export function letterTokenizer(config: object = { chat_template: CHATML }, files = {}): string {
  const special = ['<pad>', '<s>', '<e>'];
  const letters = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
  const vocab = Object.fromEntries([...special, ...letters, '😀'].map((own, id) => [own, id]));
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false };
  return folderOf({
    'tokenizer.json': JSON.stringify({
      added_tokens: special.map((content, id) => ({ id, content, special: true, ...flags })),
      decoder: { type: 'Fuse' },
      model: { type: 'BPE', vocab, merges: [] },
    }),
    'tokenizer_config.json': JSON.stringify({ eos_token: '<e>', pad_token: '<pad>', ...config }),
    ...files,
  });
}

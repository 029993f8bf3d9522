import { expect, test } from 'vitest';
import { SETTINGS } from '../../../app/config/settings/table.js';
import { decodeSettings, decodeYaml } from '../../../app/config/yaml.js';

const widths = (text: string) => SETTINGS.widths.flag!.syntax!.parse(text);

test.each([
  ['32, 64, 128, 1,024', [32, 64, 128, 1024]],
  ['512 1,500 16,384', [512, 1500, 16_384]],
  ['1,024, 2,048,', [1024, 2048]],
  ['1,024', [1024]],
  ['32,64,128,256', [32, 64, 128, 256]],
  ['32, 64,128', [32, 64, 128]],
  ['64,32,128', [64, 32, 128]],
  ['8,128', [8, 128]],
  ['8,many', [8, 'many']],
])('the widths %j are read', (text, numbers) => {
  expect(widths(text)).toEqual(numbers);
});

test.each([
  ['32,64,128,1,024', '1,024 could be one number or two. Write 1024 for one, or 1, 24 for two.'],
  ['32,64,1,500', '1,500 could be one'],
  ['4096,8192,16,384', '16,384 could be one'],
])('the widths %j are refused', (text, message) => {
  expect(() => widths(text)).toThrow(message);
});

test('a list in YAML is refused if a comma would part the digits of a number', () => {
  expect(() => decodeSettings('widths: [512, 1,024]', 'a.yaml')).toThrow('a.yaml: 1,024 could be');
  expect(decodeYaml('[1,100, "1,024", a1,024] # 1,024', 'a')).toEqual([1, 100, '1,024', 'a1', 24]);
});

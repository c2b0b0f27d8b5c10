// Cuts the simulator's sample texts into o200k_base tokens, so that playing one needs no tokenizer.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root } from './paths.js';

const texts = join(root, 'js', 'simulate', 'samples');
const built = join(root, 'build', 'samples');

export async function cutSamples() {
  // Imported late because a fresh clone has no packages until the toolchain is set up.
  const { get_encoding: getEncoding } = await import('tiktoken');
  const encoding = getEncoding('o200k_base');
  const samples = readdirSync(texts).map((file) => {
    // A blank line at the end lets a sample repeat without changing its tokens.
    const text = `${readFileSync(join(texts, file), 'utf8').replaceAll('\r\n', '\n').trimEnd()}\n\n`;
    const lengths = [...encoding.encode_ordinary(text)].map(
      (token) => encoding.decode_single_token_bytes(token).length,
    );
    return [basename(file, '.txt'), [text, lengths]];
  });
  encoding.free();

  const names = samples.map(([name]) => JSON.stringify(name)).join(' | ');
  const type = `Record<${names}, [text: string, tokenBytes: number[]]>`;
  mkdirSync(built, { recursive: true });
  writeFileSync(
    join(built, 'samples.js'),
    `export default ${JSON.stringify(Object.fromEntries(samples))};\n`,
  );
  writeFileSync(join(built, 'samples.d.ts'), `declare const samples: ${type};\nexport default samples;\n`);
}

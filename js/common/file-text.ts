/** A file's bytes, or its text where the caller has already decoded it. */
export type FileContent = string | ArrayBuffer | ArrayBufferView;

const LARGEST_FILE = 256 * 2 ** 20;
const ARCHIVES: [start: string, what: string][] = [
  ['PK\x03\x04', 'a workbook or a zip archive'],
  ['\xd0\xcf\x11\xe0', 'an Office document'],
  ['\x1f\x8b', 'compressed with gzip'],
  ['%PDF-', 'a PDF'],
];
// Node 20 decodes windows-1252 as Latin-1, which has control codes in place of these.
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

export function fileError(problem: string): Error {
  return new Error(`streamgauge: ${problem}`);
}

/** The text of a file in UTF-8, UTF-16 or Windows-1252, with no byte order mark and `\n` for line ends. */
export function fileText(file: FileContent): string {
  const bytes = typeof file === 'string' ? file : bytesOf(file);
  if (bytes.length > LARGEST_FILE) throw fileError('the file is over 256 MiB. Split it.');
  const text = typeof bytes === 'string' ? bytes : decode(bytes);
  // Files that were joined have a mark at the start of each.
  const lines = text.replace(/\r\n?/g, '\n').replace(/^\ufeff+/gm, '');
  const nulAt = lines.indexOf('\0');
  if (nulAt >= 0) {
    const line = lines.slice(0, nulAt).split('\n').length;
    throw fileError(
      `line ${line} has a NUL character, so the file is not plain text. Save it as UTF-8 text.`,
    );
  }
  return withoutFence(lines);
}

/** Text that was copied from a chat may still be in its code fence. The lines keep their numbers. */
function withoutFence(text: string): string {
  const trimmed = text.trimEnd();
  const opening = /^\s*```\w* *(?=\n)/.exec(trimmed)?.[0];
  if (!opening || trimmed.indexOf('\n```', opening.length) !== trimmed.length - 4) return text;
  return opening.replace(/[^\n]/g, '') + trimmed.slice(opening.length, -3);
}

function bytesOf(file: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  if (typeof file?.byteLength === 'number') return new Uint8Array(file);
  throw new TypeError('streamgauge: expected bytes or text. For a File, pass `await file.arrayBuffer()`.');
}

function decode(bytes: Uint8Array): string {
  const head = String.fromCharCode(...bytes.subarray(0, 512));
  const archive = ARCHIVES.find(([start]) => head.startsWith(start));
  if (archive) throw fileError(`the file is ${archive[1]}, not text. Save it as UTF-8 text.`);

  const zeros = (parity: number) => [...head].filter((byte, at) => byte === '\0' && at % 2 === parity).length;
  if (head.startsWith('\xff\xfe')) return new TextDecoder('utf-16le').decode(bytes);
  if (head.startsWith('\xfe\xff')) return new TextDecoder('utf-16be').decode(bytes);
  if (zeros(1) > head.length / 4) return new TextDecoder('utf-16le').decode(bytes);
  if (zeros(0) > head.length / 4) return new TextDecoder('utf-16be').decode(bytes);

  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return decodeLegacy(bytes);
  }
}

/** Western text has an accent here and there. Runs of high bytes are some other script's encoding. */
function decodeLegacy(bytes: Uint8Array): string {
  const text = new TextDecoder('latin1').decode(bytes);
  const isDamagedUtf8 = /[\x80-\ufffc]/.test(new TextDecoder().decode(bytes));
  if (isDamagedUtf8 || /[\x80-\uffff]{5}/.test(text)) {
    throw fileError('the file is not valid UTF-8, and its encoding cannot be told. Save it as UTF-8.');
  }
  return text.replace(/[\x80-\x9f]/g, (code) => WINDOWS_1252.charAt(code.charCodeAt(0) - 0x80));
}

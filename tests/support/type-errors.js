import { join, relative } from 'node:path';
import ts from 'typescript';

/**
 * Type-checks `sources`, a map of names to texts, as if they were modules in `folder`. `options` is as in
 * a tsconfig.json. Returns each error's `file`, `line` and `message`.
 */
export function typeErrors(folder, sources, options) {
  const base = { strict: true, noEmit: true, target: 'es2022', module: 'nodenext', moduleDetection: 'force' };
  const converted = ts.convertCompilerOptionsFromJson({ ...base, ...options }, folder);
  const texts = new Map(Object.entries(sources).map(([name, text]) => [join(folder, name), text]));
  const host = ts.createCompilerHost(converted.options);
  host.getCurrentDirectory = () => folder;
  host.fileExists = (path) => texts.has(join(path)) || ts.sys.fileExists(path);
  host.readFile = (path) => texts.get(join(path)) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...texts.keys()], converted.options, host);
  return [...converted.errors, ...ts.getPreEmitDiagnostics(program)].map(({ file, start, messageText }) => ({
    file: file && relative(folder, file.fileName),
    line: file?.getLineAndCharacterOfPosition(start).line,
    message: ts.flattenDiagnosticMessageText(messageText, '\n'),
  }));
}

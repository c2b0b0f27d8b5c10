import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import { openPromptFile, readPrompts } from '../../dist/benchmark.js';
import { logNormal, times } from '../support/reports.js';

const PROMPTS = ['Café, “au lait”; why?', 'Say "hi"\nand bye'];
const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
const table = (separator, prompts = PROMPTS) =>
  [['id', 'prompt', 'score'], ...prompts.map((prompt, index) => [index, quoted(prompt), 5])]
    .map((row) => row.join(separator))
    .join('\n');
const jsonLines = (records) => records.map((record) => JSON.stringify(record)).join('\n');
const CSV = table(',');
const JSON_LINES = jsonLines(PROMPTS.map((prompt) => ({ prompt })));

const SAVED = {
  'p.csv': {
    plain: CSV,
    'BOM and CRLF': Buffer.from(`\ufeff${CSV.replaceAll('\n', '\r\n')}\r\n`),
    'UTF-16 and tabs': Buffer.from(`\ufeff${table('\t')}`, 'utf16le'),
    'Windows-1252': Buffer.from(CSV.replace('“', '\x93').replace('”', '\x94'), 'latin1'),
    semicolons: `sep=;\n${table(';')}`,
    'spaces after commas': table(', ').replace('prompt', 'User Prompt'),
    'titles and blank rows': `Prompts,,\nExported on Monday\n\n${CSV.replace('\n1,', '\n,,\n\n1,')}\n,,\n`,
    'a note under no heading': CSV.replace('score', 'score,').replace(',5\n', ',5,check this\n'),
    'a note past the header': CSV.replace(',5\n', ',5,check this\n'),
    'a repeated header': CSV.replace('\n1,', '\nid,prompt,score\n1,'),
    'a row of sums': `prompt,n\n${PROMPTS.map((prompt) => `${quoted(prompt)},1\n`).join('')}Total,2`,
    'one column, unquoted': `prompt\n${PROMPTS[0]}\n${quoted(PROMPTS[1])}`,
    'a code fence': `\`\`\`csv\n${CSV}\n\`\`\`\n`,
  },
  'p.jsonl': {
    plain: JSON_LINES,
    strings: jsonLines(PROMPTS),
    'batch requests': jsonLines(PROMPTS.map((prompt) => ({ custom_id: 'a', body: { prompt } }))),
    'an array': JSON.stringify(
      PROMPTS.map((question) => ({ question })),
      null,
      2,
    ),
    'blank lines and a trailing comma': `\n${JSON_LINES.replace('\n', ',\n\n')}\n`,
  },
  'p.txt': { 'several lines each': `${PROMPTS.join('\n\n---\n')}\n` },
};

test('a file reads the same however it was saved, with or without its name', () => {
  for (const [name, forms] of Object.entries(SAVED)) {
    for (const [form, file] of Object.entries(forms)) {
      assert.deepEqual(readPrompts(file, { name }), PROMPTS, `${name}: ${form}`);
      assert.deepEqual(readPrompts(file), PROMPTS, `no name: ${form}`);
    }
  }
  assert.deepEqual(readPrompts(`# Our prompts\n${JSON_LINES}`, { name: 'p.jsonl' }), PROMPTS);
});

test('text reads right in the encoding of its language', () => {
  for (const [encoding, prompt] of [
    ['windows-1250', 'Proszę'],
    ['windows-1250', 'Proszę napisać krótką historię o żółwiu.'],
    ['windows-1251', 'Напиши короткий рассказ.'],
    ['windows-1252', 'Was bedeutet „Fuß“?'],
    ['windows-1252', 'Où est la bibliothèque ?'],
  ]) {
    assert.deepEqual(readPrompts(createSinglebyteEncoder(encoding)(`prompt\n${prompt}`)), [prompt]);
  }
  const hardToTell = [
    'BMW or Škoda?',
    'Why is \x1b[31m red, café?',
    'What’s the way to the station in the morning?',
  ];
  for (const prompt of [...hardToTell, `${'a '.repeat(150_000)}é`]) {
    assert.deepEqual(readPrompts(Buffer.from(prompt), { name: 'p.txt' }), [prompt]);
  }
});

test('no row is lost, and the column that was taken is told and can be changed', () => {
  const read = (text, column) => readPrompts(text, { name: 'p.csv', column });
  assert.deepEqual(read('task,prompt\nadd,One and one?\nsum,Add 2 and 3'), ['One and one?', 'Add 2 and 3']);
  assert.deepEqual(read('task,prompt\nadd,One and one?\ntotal,Add 2 and 3'), ['One and one?', 'Add 2 and 3']);
  assert.deepEqual(read('prompt,n\nHello,1\nsum,2'), ['Hello', 'sum']);
  assert.deepEqual(read('Why is the sky blue?\ntext\nAnd the sea?'), [
    'Why is the sky blue?',
    'text',
    'And the sea?',
  ]);
  assert.deepEqual(read('Hi; who are you\n"Bye, now"', null), ['Hi; who are you', 'Bye, now']);
  assert.deepEqual(read('Frage\nWarum; wieso?', 'Frage'), ['Warum; wieso?']);
  for (const noted of [
    'prompt,\nHello,check this',
    'id;prompt;;\n1;Hello;;see me',
    'id\tprompt\n1\tHello\tnew',
  ])
    assert.deepEqual(read(noted), ['Hello']);
  assert.deepEqual(readPrompts('id,prompt\n1,Why?,check this'), ['Why?']);
  assert.deepEqual(read('user,assistant\nHello,Hi'), ['Hello']);

  const file = openPromptFile('user,message\nann,Hello');
  assert.deepEqual(
    [file.columns, file.column, file.read(), file.read('user')],
    [['user', 'message'], 'message', ['Hello'], ['ann']],
  );
  const unknown = openPromptFile('Export\n\nNr;Frage\n1;Warum, bitte?', { name: 'p.csv' });
  assert.deepEqual(
    [unknown.columns, unknown.column, unknown.read('Frage')],
    [['Nr', 'Frage'], undefined, ['Warum, bitte?']],
  );
});

test('lines of text stay whole, even if they look like a table or like JSON', () => {
  const lines = ['[INST] Hello', 'Define these: input, text, prompt', 'Why?', '# not a comment'];
  assert.deepEqual(readPrompts(`${lines.join('\r\n\r\n')}\r\n`, { name: 'p.txt' }), lines);
  assert.deepEqual(readPrompts('prompt\nHello, user\nHello, world'), ['Hello, user', 'Hello, world']);
});

test('conversations, system prompts and instructions keep all that the model is to read', () => {
  const [system, user] = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Hi' },
  ];
  const answered = [system, user, { role: 'assistant', content: 'Hello' }];
  assert.deepEqual(readPrompts(jsonLines([{ messages: answered }])), [[system, user]]);
  assert.deepEqual(readPrompts(JSON.stringify(answered)), [[system, user]]);
  assert.deepEqual(readPrompts('system,prompt\nBe brief.,Hi'), [[system, user]]);
  assert.deepEqual(readPrompts(jsonLines([{ instruction: 'Translate.', input: 'Hallo' }])), [
    'Translate.\n\nHallo',
  ]);
  assert.deepEqual(readPrompts('Nr;Frage\n1;Wie "spät" ist es?', { column: 'Frage' }), [
    'Wie "spät" ist es?',
  ]);
});

test('what cannot be read for certain is refused with its cause', () => {
  const refusals = [
    ['p.csv', 'id,prompt\n1,Hello, world', /line 2 has 3 cells, and the header has 2/],
    ['p.csv', 'id,prompt,\n1,Hello, world', /If the prompt holds ",", put quotes/],
    ['p.csv', 'id,prompt\n1,Square 1,000', /If the last is a note, give its column a heading/],
    ['p.csv', 'id,prompt\n1,"a\nb"\n\n2,"Hello\n3,Bye', /line 5 has a quoted cell that does not end/],
    ['p.csv', 'Nr;Frage\n1;Warum?', /no "prompt", only "Nr", "Frage"/],
    ['p.csv', 'prompt,prompt\na,b', /two columns/],
    ['p.csv', 'prompt\n', /no prompts/],
    ['p.txt', 'id,prompt', /no prompts/],
    [
      'p.csv',
      'Customer questions\nWhere is my order?',
      /line 1, taken for the header, .* "Customer questions"/,
    ],
    ['p.txt', 'Nr;Frage\n1;Warum?', /only "Nr", "Frage"/],
    ['p.csv', 'Nr;Art;Frage\n1;question;Warum?\n2;text;Wieso?', /only "Nr", "Art", "Frage"/],
    ['p.csv', Buffer.from('PK\x03\x04\x14\0\0\0'), /workbook/],
    ['p.txt', 'a\nb\0', /line 2 has a NUL/],
    ['p.jsonl', '{"prompt":"a"}\n{"prompt":', /line 2 is not valid JSON/],
    [
      'p.jsonl',
      '{"prompt":"a"}\n{"messages":[{"role":"user","content":[{"type":"image_url"}]}]}',
      /line 2 .* not text/,
    ],
  ];
  for (const [name, file, message] of refusals) assert.throws(() => readPrompts(file, { name }), message);
});

test('random prompts come back from a table unchanged, and random text is read or refused', () => {
  const draw = logNormal(11, 1000);
  const pick = (from) => from[Math.floor(draw()) % from.length];
  const noise = () => times(12, () => pick([...'a,;|\t"\n é語{[#`', 'prompt', '---'])).join('');
  for (let round = 0; round < 300; round++) {
    const prompts = times(3, () => `x${noise()}y`);
    assert.deepEqual(readPrompts(table(pick(',;\t|'), prompts), { name: 'p.csv' }), prompts);
    try {
      assert.ok(readPrompts(noise(), { name: pick(['p.csv', 'p.jsonl', 'p.txt']) }).length > 0);
    } catch (error) {
      assert.match(error.message, /^streamgauge: /);
    }
  }
});

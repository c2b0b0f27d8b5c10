// What the model says, and when. No answer's first word is in a question, a thought or another answer.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { get_encoding } from 'tiktoken';

export const FIRST_TOKEN_MS = 600;
const GAP_MS = 25;
const encoding = get_encoding('o200k_base');
const tokensOf = (text) =>
  [...encoding.encode_ordinary(text)].map((id) =>
    Buffer.from(encoding.decode(Uint32Array.of(id))).toString(),
  );

/** `deltas` are `[atMs, delta]`. A stall follows the answer's first full stop. */
function talk({ question, answer, thought = '', stallMs = 0, ...more }) {
  const [thoughts, tokens] = [tokensOf(thought), tokensOf(answer)];
  const timeOf = (index) =>
    FIRST_TOKEN_MS + (thoughts.length + index) * GAP_MS + (index > tokens.indexOf('.') ? stallMs : 0);
  const deltas = [
    ...thoughts.map((token, index) => [FIRST_TOKEN_MS + index * GAP_MS, { reasoning_content: token }]),
    ...tokens.map((content, index) => [timeOf(index), { content }]),
  ];
  const rate = (1000 * (tokens.length - 1)) / (timeOf(tokens.length - 1) - timeOf(0));
  return { question, firstWord: answer.split(' ')[0], tokens: tokens.length, deltas, rate, stallMs, ...more };
}

export const PLAIN = talk({
  question: 'What makes dough swell?',
  answer: readFileSync(join(import.meta.dirname, 'answer.md'), 'utf8'),
});

/** These share a visit. The short answer is first, so that nothing has been learned from a longer one. */
export const TALKS = {
  'a short answer': talk({
    question: 'Where do lemurs live?',
    answer: 'Madagascar only.',
    mayLackRate: true,
  }),
  'a stall': talk({
    question: 'How does a canal climb a hill?',
    answer:
      'Locks lift each boat in a chamber that has a gate at both ends. The keeper lets water in from above until ' +
      'the two levels match, and then opens the upper gate. No pump is needed, as long as a stream feeds the summit.',
    stallMs: 3000,
  }),
  reasoning: talk({
    question: 'Why does ice float?',
    thought:
      'The user wants the cause, so I should speak of density. I could bring in the angle of the bonds, but that ' +
      'may be too much for a first reply. A picture of a cage would help, and perhaps one thing that follows from it ' +
      'in nature. I will keep it to three sentences and leave out the numbers.',
    answer:
      'Freezing sets the molecules in an open lattice, which takes more room than the liquid did. The same weight ' +
      'in a larger volume is pushed upwards by what lies around it. That is why fish can spend the winter under a ' +
      'lid on their pond, where the deepest layer stays a few degrees warmer than the top.',
  }),
  'a break': talk({
    question: 'How is paper made?',
    answer:
      'Timber is chipped and cooked until its fibres come apart. The pulp is washed, thinned and sprayed onto a ' +
      'moving mesh, where most of the moisture drains away. Heavy rollers then press the damp sheet, and a long row ' +
      'of heated drums dries it before it is wound onto',
    breaks: true,
  }),
};

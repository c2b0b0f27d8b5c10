// Optimises a wasm file for size, in place.
// A panic in wasm traps, and nothing prints its message. Trapping at once lets the optimiser remove the code
// that would have formatted it: 2 kB of the engine. Stable Rust has no switch for this.
import binaryen from 'binaryen';
import { readFileSync, writeFileSync } from 'node:fs';

const NEVER_RETURNS = /::panicking::|::(slice_error_fail|slice_index_fail|unwrap_failed|expect_failed)/;

const file = process.argv[2];
const module = binaryen.readBinary(readFileSync(file));
for (let index = 0; index < module.getNumFunctions(); index++) {
  const reference = module.getFunctionByIndex(index);
  const { name, body } = binaryen.getFunctionInfo(reference);
  if (body && NEVER_RETURNS.test(name)) binaryen.Function.setBody(reference, module.unreachable());
}
binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
binaryen.setZeroFilledMemory(true);
module.optimize();
module.optimize();
module.runPasses(['strip-debug', 'strip-producers']);
if (!module.validate()) throw new Error(`${file} is no longer valid wasm`);
writeFileSync(file, module.emitBinary());

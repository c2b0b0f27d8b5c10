export function refuse(problem: string): never {
  throw new TypeError(`streamgauge: ${problem}`);
}

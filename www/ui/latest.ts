/**
 * Wraps slow work so that only the newest call's result is used: a dragged slider starts many, and they
 * may finish in any order.
 */
export function latestOnly<Result>(
  work: () => Promise<Result>,
  use: (result: Result) => void,
  fail: (error: unknown) => void,
): () => Promise<void> {
  let newest = 0;
  return async () => {
    const call = ++newest;
    try {
      const result = await work();
      if (call === newest) use(result);
    } catch (error) {
      if (call === newest) fail(error);
    }
  };
}

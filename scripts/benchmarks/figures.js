// @ts-check

/**
 * @template T
 * @param {number} runs
 * @param {(run: number) => Promise<T>} measure
 * @returns {Promise<T[]>}
 */
export async function repeat(runs, measure) {
  const results = [];
  for (let run = 0; run < runs; run++) results.push(await measure(run));
  return results;
}

/** @type {(values: number[]) => number} */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @type {(value: number) => string} */
export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;

/** @type {(work: string, figure: string, remark?: string) => void} */
export const row = (work, figure, remark = "") =>
  console.log(`${work.padEnd(34)}${figure.padStart(12)}   ${remark}`.trimEnd());

// @ts-check
// Each stated limit, at it and just past it, under a cap on memory and time.

import { AREAS } from "../../tests/limits/index.js";
import { PROGRAM } from "../../tests/support/index.js";
import { mib, ms, row, target } from "./figures.js";
import { usageOf } from "./processes.js";

const CAP_MIB = 2048;
const CAP_MS = 50_000;
/** A program may pass a cap by this much, so that the miss has a size. */
const GIVEN_UP_AT_MS = 4 * CAP_MS;
const KILLED_AT_MIB = 2 * CAP_MIB;
const SAMPLE_MS = 100;

/** @typedef {{ after(step: () => Promise<void>): void, timed<T>(call: Promise<T>): Promise<T>, patienceMs: number }} Context */
/** @typedef {(t: Context) => Promise<unknown>} Trial */

/** @type {(chosen: RegExp) => Promise<void>} */
export async function measureLimits(chosen) {
  console.log(
    `\nThe slowest call of each trial, the peak of its largest process, and the processor time of all its calls`,
  );
  let failures = 0;
  for (const [area, { quick, heavy }] of Object.entries(AREAS)) {
    /** @type {[string, Trial][]} */
    const trials = Object.entries({ ...quick, ...heavy });
    for (const [name, trial] of trials.filter(([name]) => chosen.test(`${area}, ${name}`))) {
      const { slowestMs, peakMiB, cpuMs, failure } = await measure(trial);
      const caps = `${CAP_MS / 1000} s${peakMiB ? `, ${mib(CAP_MIB)}` : ""}`;
      const cap = target(caps, slowestMs <= CAP_MS && peakMiB <= CAP_MIB);
      const outcome = failure ? `FAILED: ${failure}` : "as stated";
      row(
        `${area}, ${name}`.padEnd(64),
        ms(slowestMs),
        `${(peakMiB ? mib(peakMiB) : "too brief").padStart(9)}${ms(cpuMs).padStart(11)}   ${cap}; ${outcome}`,
      );
      if (failure) failures++;
    }
  }
  if (failures > 0) throw new Error(`${failures} limits are not as docs/limits.md states them.`);
}

/** @type {(trial: Trial) => Promise<{ slowestMs: number, peakMiB: number, cpuMs: number, failure: string }>} */
async function measure(trial) {
  const result = { slowestMs: 0, peakMiB: 0, failure: "" };
  /** @type {(() => Promise<void>)[]} */
  const cleanUps = [];
  /** @type {Map<number, number>} */
  const cpuByProcess = new Map();
  const sample = () => {
    for (const { pid, peakMiB, cpuMs } of usageOf(process.pid, PROGRAM)) {
      cpuByProcess.set(pid, cpuMs);
      result.peakMiB = Math.max(result.peakMiB, peakMiB);
      if (peakMiB > KILLED_AT_MIB) process.kill(pid, "SIGKILL");
    }
  };
  const sampling = setInterval(sample, SAMPLE_MS);
  try {
    await trial({
      after: (step) => void cleanUps.push(step),
      patienceMs: GIVEN_UP_AT_MS,
      timed(call) {
        const startedAt = performance.now();
        return call.finally(
          () => (result.slowestMs = Math.max(result.slowestMs, performance.now() - startedAt)),
        );
      },
    });
  } catch (error) {
    const place = /limits\/(\w+\.js:\d+)/.exec(String(error instanceof Error && error.stack))?.[1] ?? "";
    result.failure = `${place} ${String(error).replace(/\s+/g, " ").slice(0, 600)}`;
  }
  sample();
  clearInterval(sampling);
  for (const step of cleanUps.reverse()) await step();
  return { ...result, cpuMs: [...cpuByProcess.values()].reduce((sum, own) => sum + own, 0) };
}

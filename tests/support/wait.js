import { setTimeout as sleep } from "node:timers/promises";

/** Generous, since it is only ever spent on a failure. */
export const PATIENCE_MS = 60_000;

/** Repeats `probe` until it returns something truthy without throwing, and gives that. */
export async function eventually(what, probe, { withinMs = PATIENCE_MS, everyMs = 50 } = {}) {
  const deadline = Date.now() + withinMs;
  for (;;) {
    let cause;
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`, { cause });
    await sleep(everyMs);
  }
}

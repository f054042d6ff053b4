// @ts-check
// Runs one part of `scripts/bench`, which has checked the arguments.

import { measureCalls } from "./calls.js";
import { subjectOf } from "./subject.js";
import { measureWindow } from "./window.js";

const [part, mod, treeId, runs, peer] = process.argv.slice(2);
try {
  const subject = subjectOf(mod, treeId);
  await (part === "calls" ? measureCalls(subject, Number(runs), peer) : measureWindow(subject, Number(runs)));
} catch (error) {
  console.error(`scripts/bench: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}

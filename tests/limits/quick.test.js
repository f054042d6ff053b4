import test from "node:test";
import { AREAS } from "./index.js";

const UNLESS_IT_HANGS = { timeout: 300_000 };

for (const [area, { quick }] of Object.entries(AREAS)) {
  for (const [name, trial] of Object.entries(quick)) test(`${area}, ${name}`, UNLESS_IT_HANGS, trial);
}

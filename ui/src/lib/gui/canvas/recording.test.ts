import { expect, test } from "vitest";
import type { Patch } from "../../viewport/pixels";
import { Recording } from "./recording";

/** At one frame a second. Zero is the still, and the last print lasts for ever. */
function record(prints: number[]): [Recording["end"], number] {
  const recording = new Recording(1);
  for (let index = 0; !recording.end; index++) {
    const print = prints[Math.min(index, prints.length - 1)];
    recording.add(print ? ({ print, image: { width: 1, height: 1, close() {} } } as Patch) : null);
  }
  return [recording.end, recording.frames.length];
}

test("a round ends where the still comes back, and keeps its pause", () => {
  expect(record([1, 2, 2, 2, 0])).toEqual(["repeats", 5]);
});

test("what plays once, or cannot be seen, is not asked for again", () => {
  expect(record([1, 2])).toEqual(["stops", 11]);
  expect(record([0])).toEqual(["stops", 3]);
});

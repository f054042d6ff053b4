import { expect, test } from "vitest";
import type { DiffLine } from "../backend/wire";
import { anchorAt, gist, lineOf } from "./lines";

const added = (number: number, text: string): DiffLine => ({
  old: null,
  new: number,
  tokens: [{ text, syntax: "plain", marked: false }],
});

test("a comment follows its line when a revision shifts it, and leaves a line that was rewritten", () => {
  const anchor = anchorAt("a.txt", added(10, "x = 4"));
  const shifted = [added(10, "y = 1"), added(12, "x = 4"), added(90, "x = 4")];
  expect(lineOf(anchor, shifted)).toBe(shifted[1]);
  expect(lineOf(anchor, [added(10, "x = 5")])).toBeUndefined();
});

test("the gist of a long removal still shows what replaces it", () => {
  const removed = (text: string): DiffLine => ({ ...added(0, text), old: 1, new: null });
  const lines = [...["\t\ta = {", "\t\t\tb", "\t\t\tc", "\t\t\td", "\t\t}"].map(removed), added(1, "\t\tz")];
  expect(gist(lines).map((line) => anchorAt("a.txt", line).text)).toEqual(["a = {", "    b", "    c", "z"]);
});

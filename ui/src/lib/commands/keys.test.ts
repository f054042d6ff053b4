import { expect, test } from "vitest";
import { chordOf } from "./keys";

const NONE = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

test.each([
  ["Cmd on a Mac", { key: "k", code: "KeyK", metaKey: true }, "mod+k"],
  ["a capital", { key: "R", code: "KeyR", shiftKey: true }, "shift+r"],
  ["Caps Lock", { key: "R", code: "KeyR" }, "r"],
  ["a Russian letter", { key: "о", code: "KeyJ" }, "j"],
  ["a Dvorak letter", { key: "j", code: "KeyC" }, "j"],
  ["a French digit", { key: "é", code: "Digit2" }, "2"],
  ["a German slash", { key: "/", code: "Digit7", shiftKey: true }, "/"],
  ["a German bracket", { key: "]", code: "Digit9", ctrlKey: true, altKey: true }, "]"],
  ["the browser's own zoom", { key: "+", code: "Equal", ctrlKey: true, shiftKey: true }, "mod++"],
  ["Enter", { key: "Enter", code: "Enter", ctrlKey: true, shiftKey: true }, "mod+shift+enter"],
])("%s", (_, stroke, chord) => expect(chordOf({ ...NONE, ...stroke })).toBe(chord));

import type { Anchor, DiffLine, Side } from "../backend/wire";

export function kindOf(line: DiffLine): "added" | "removed" | "kept" {
  if (line.old === null) return "added";
  return line.new === null ? "removed" : "kept";
}

export function numberOn(line: DiffLine, side: Side): number | null {
  return side === "before" ? line.old : line.new;
}

export function anchorAt(path: string, line: DiffLine): Anchor & { kind: "line" } {
  const text = line.tokens.map((token) => token.text).join("");
  return {
    kind: "line",
    path,
    line: line.new ?? line.old ?? 0,
    side: line.new === null ? "before" : "after",
    text,
  };
}

/** Lines shift between revisions, so a comment belongs to the nearest line that still reads as it did. */
export function lineOf(anchor: Anchor & { kind: "line" }, lines: DiffLine[]): DiffLine | undefined {
  const away = (line: DiffLine): number => Math.abs((numberOn(line, anchor.side) ?? Infinity) - anchor.line);
  const alike = lines.filter(
    (line) => away(line) < Infinity && anchorAt(anchor.path, line).text === anchor.text,
  );
  return alike.sort((a, b) => away(a) - away(b))[0];
}

/** The first line of the diff at or after a place in the file. */
export function lineFrom(lines: DiffLine[], number: number, side: Side): DiffLine | undefined {
  return lines.find((line) => (numberOn(line, side) ?? 0) >= number) ?? lines.at(-1);
}

import type { Anchor, DiffLine, Side, Token } from "../backend/wire";

const GIST_LINES = 4;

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

/** The first few lines that went and that came, without the indentation that they share. */
export function gist(lines: DiffLine[]): DiffLine[] {
  const [removed = [], added = []] = ["removed", "added"].map((kind) =>
    lines.filter((line) => kindOf(line) === kind),
  );
  const fromRemoved = Math.max(GIST_LINES / 2, GIST_LINES - added.length);
  const few = [...removed.slice(0, fromRemoved), ...added].slice(0, GIST_LINES);
  const shared = Math.min(...few.map((line) => splitIndent(line.tokens).depth));
  return few.map((line) => {
    const { depth, words } = splitIndent(line.tokens);
    return {
      ...line,
      tokens: [{ text: " ".repeat((depth - shared) * 4), syntax: "plain", marked: false }, ...words],
    };
  });
}

/** How many levels a line is indented, by tabs or by four spaces, and what follows. */
export function splitIndent(tokens: Token[]): { depth: number; words: Token[] } {
  const indent = /^[ \t]*/.exec(tokens.map(({ text }) => text).join(""))?.[0] ?? "";
  let left = indent.length;
  const words = tokens.flatMap((token) => {
    const text = token.text.slice(left);
    left = Math.max(0, left - token.text.length);
    return text ? [{ ...token, text }] : [];
  });
  return { depth: indent.replaceAll("\t", "    ").length / 4, words };
}

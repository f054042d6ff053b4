import { expect, test } from "vitest";
import { settingsFor } from "./client-settings";

test.each([
  ["/home/ann/mod", "/home/ann/mod"],
  ["C:\\Hearts of Iron IV\\mod", '"C:\\Hearts of Iron IV\\mod"'],
  ["C:\\Ann's $mod", "'C:\\Ann''s $mod'"],
  ["/home/Ann's $(mod)", "'/home/Ann'\\''s $(mod)'"],
])("%s stays one word of the command", (path, word) => {
  const command = settingsFor("claudeCode", { type: "stdio", command: "sandtable", args: [path] });
  expect(command).toBe(`claude mcp add sandtable -- sandtable ${word}`);
});

test("a Windows path is escaped in TOML", () => {
  expect(settingsFor("codex", { type: "stdio", command: "C:\\bin\\sandtable.exe", args: ["mcp"] })).toBe(
    '[mcp_servers.sandtable]\ncommand = "C:\\\\bin\\\\sandtable.exe"\nargs = ["mcp"]',
  );
});

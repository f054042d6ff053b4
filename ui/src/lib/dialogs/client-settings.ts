/** What to paste into each MCP client. */

export const CLIENTS = {
  claudeCode: "Claude Code",
  codex: "Codex",
  vsCode: "VS Code",
  other: "Cursor and others",
};
export type Client = keyof typeof CLIENTS;

export type Server =
  | { type: "http"; url: string; headers: { Authorization: string } }
  | { type: "stdio"; command: string; args: string[] };

export const WHERE: Record<Client, string> = {
  claudeCode: "Run this in a terminal.",
  codex: "Add this to ~/.codex/config.toml.",
  vsCode: "Run “MCP: Open User Configuration” and add this.",
  other: "Add this to the client's MCP settings file. Claude Desktop takes only the stdio form.",
};

export function settingsFor(client: Client, server: Server): string {
  if (client === "claudeCode") return claudeCommand(server);
  if (client === "codex") return codexTable(server);
  return JSON.stringify({ [client === "vsCode" ? "servers" : "mcpServers"]: { sandtable: server } }, null, 2);
}

function claudeCommand(server: Server): string {
  if (server.type === "stdio") {
    return `claude mcp add sandtable -- ${[server.command, ...server.args].map(shellWord).join(" ")}`;
  }
  const header = shellWord(`Authorization: ${server.headers.Authorization}`);
  return `claude mcp add --transport http sandtable ${server.url} --header ${header}`;
}

/** A JSON string is a TOML string too. */
function codexTable(server: Server): string {
  const text = (value: unknown): string => JSON.stringify(value);
  const rows =
    server.type === "stdio"
      ? [`command = ${text(server.command)}`, `args = ${text(server.args)}`]
      : [
          `url = ${text(server.url)}`,
          `http_headers = { Authorization = ${text(server.headers.Authorization)} }`,
        ];
  return ["[mcp_servers.sandtable]", ...rows].join("\n");
}

/** Double quotes work in every shell, cmd.exe included, until the word holds something that expands there. */
function shellWord(word: string): string {
  if (/^[\w./:-]+$/.test(word)) return word;
  const isWindowsPath = /^([a-z]:|\\)\\/i.test(word);
  if (!(isWindowsPath ? /[$`%]/ : /[$`"\\!]/).test(word)) return `"${word}"`;
  return `'${word.replaceAll("'", isWindowsPath ? "''" : "'\\''")}'`;
}

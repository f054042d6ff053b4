// Agents made of the official TypeScript MCP clients, one for each generation of the protocol.

import assert from "node:assert/strict";
import * as stateless from "@modelcontextprotocol/client";
import * as statelessStdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { AGENT_TOKEN, PROGRAM } from "./sandbox.js";

const GENERATIONS = {
  session: {
    client: (info) => new Client(info),
    Http: StreamableHTTPClientTransport,
    Stdio: StdioClientTransport,
    callTool: (client, params, options) => client.callTool(params, undefined, options),
  },
  stateless: {
    client: (info) => new stateless.Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    Http: stateless.StreamableHTTPClientTransport,
    Stdio: statelessStdio.StdioClientTransport,
    callTool: (client, params, options) => client.callTool(params, options),
  },
};

/** An agent is known by its token here, so those that share one share a draft. */
export function httpAgent(
  box,
  mcpUrl,
  { name = "test-agent", generation = "session", token = AGENT_TOKEN, fetch = globalThis.fetch } = {},
) {
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  const sdk = GENERATIONS[generation];
  return connect(box, sdk, name, new sdk.Http(new URL(mcpUrl), { requestInit, fetch }));
}

/** Starts `sandtable mcp` in the mod's folder. Each such process is an agent of its own. */
export function stdioAgent(
  box,
  args = [],
  { name = "test-agent", generation = "session", cwd = box.mod } = {},
) {
  const sdk = GENERATIONS[generation];
  return connect(
    box,
    sdk,
    name,
    new sdk.Stdio({ command: PROGRAM, args: ["mcp", ...args], cwd, env: box.env }),
  );
}

/** Starts another MCP server, through the shell, in the mod's folder. */
export function peerAgent(box, command) {
  const server = {
    command: "sh",
    args: ["-c", `exec ${command}`],
    cwd: box.mod,
    env: box.env,
    stderr: "ignore",
  };
  return connect(box, GENERATIONS.session, "test-agent", new StdioClientTransport(server));
}

async function connect(box, sdk, name, transport) {
  const client = sdk.client({ name, version: "1.0.0" });
  box.defer(() => client.close());
  await client.connect(transport);

  /** The whole MCP result. */
  const raw = (tool, args = {}, options = {}) =>
    box.timed(sdk.callTool(client, { name: tool, arguments: args }, { timeout: box.patienceMs, ...options }));
  /** The JSON of the reply, whether it succeeded or not. */
  const attempt = async (tool, args = {}, options = {}) =>
    JSON.parse((await raw(tool, args, options)).content[0].text);
  /** The JSON of a reply that has to succeed. */
  const call = async (tool, args = {}, options = {}) => {
    const reply = await attempt(tool, args, options);
    assert.ok(!["error", "blocked"].includes(reply.status), `${tool}: ${JSON.stringify(reply)}`);
    return reply;
  };
  return { client, transport, raw, attempt, call, close: () => client.close() };
}

import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";

/**
 * Sends what `fetch` would not: any Host, a repeated header (as a list), a path left as it is written.
 * A header set to `undefined` is left out.
 */
export async function rawRequest(url, { method = "GET", path, headers = {}, body } = {}) {
  const { host, hostname, port, pathname } = new URL(url);
  const lines = Object.entries({ Host: host, ...headers }).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => [name, value]),
  );
  const sent = request({ hostname, port, method, path: path ?? pathname, headers: lines, agent: false });
  sent.end(body);
  const [response, socket] = await Promise.race([once(sent, "response"), once(sent, "upgrade")]);
  socket?.destroy();
  // A refusal may come, and the connection close, before a large body is all sent.
  sent.on("error", () => {});
  return { status: response.statusCode, headers: response.headers, body: socket ? "" : await text(response) };
}

export function initialize(protocolVersion = "2025-11-25") {
  const params = { protocolVersion, capabilities: {}, clientInfo: { name: "raw", version: "1" } };
  return { jsonrpc: "2.0", id: 0, method: "initialize", params };
}

export function postMcp(mcpUrl, token, { headers, message = initialize(), ...rest } = {}) {
  const usual = {
    Authorization: `Bearer ${token}`,
    Accept: "application/json, text/event-stream",
    "Content-Type": "application/json",
  };
  const body = JSON.stringify(message);
  return rawRequest(mcpUrl, { method: "POST", headers: { ...usual, ...headers }, body, ...rest });
}

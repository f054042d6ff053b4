import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import {
  AGENT_TOKEN,
  eventually,
  httpAgent,
  pageSocket,
  rawRequest,
  readTree,
  REPOSITORY,
  sandbox,
  serve,
  valdora,
} from "../support/index.js";

const credentialOf = (uiUrl) => uiUrl.split("#token=")[1];

test("the socket opens only to the page's own credential, from its own origin", async (t) => {
  const box = await sandbox(t, { mod: null });
  const [{ uiUrl }, other] = [await serve(box), await serve(box)];
  const offer = (token) => ({ "Sec-WebSocket-Protocol": `sandtable, token.${token}` });
  const own = offer(credentialOf(uiUrl));
  const upgrade = {
    Connection: "Upgrade",
    Upgrade: "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
  };
  const cases = [
    [101, { ...own, Origin: new URL(uiUrl).origin }],
    [401, {}],
    [401, offer("")],
    [401, offer(AGENT_TOKEN)],
    [401, { Authorization: `Bearer ${AGENT_TOKEN}` }],
    [401, offer(credentialOf(other.uiUrl))],
    [403, { ...own, Origin: "https://site.invalid" }],
    [403, { ...own, Origin: new URL(other.uiUrl).origin }],
    [403, { ...own, Host: "rebound.invalid" }],
  ];
  for (const [status, headers] of cases) {
    const response = await rawRequest(uiUrl, { path: "/ui/socket", headers: { ...upgrade, ...headers } });
    assert.equal(response.status, status, JSON.stringify(headers));
  }
});

test("no tool, resource or stored file holds the page's credential", async (t) => {
  const box = await sandbox(t);
  const { mcpUrl, uiUrl } = await serve(box, [box.mod]);
  await pageSocket(box, uiUrl);
  const agent = await httpAgent(box, mcpUrl);
  const proposed = await agent.call("hoi4_focus_rewrite", valdora.MOVE);
  const seen = [proposed, agent.client.getInstructions()];
  for (const { name } of (await agent.client.listTools()).tools) seen.push(await agent.raw(name));
  for (const { uri } of (await agent.client.listResources()).resources)
    seen.push(await agent.client.readResource({ uri }));

  assert.ok(!JSON.stringify(seen).includes(credentialOf(uiUrl)));
  for (const [path, bytes] of readTree(box.home)) assert.ok(!bytes.includes(credentialOf(uiUrl)), path);
});

test("the page's files come under the window's own strict policy, and no other file does", async (t) => {
  const box = await sandbox(t, { mod: null });
  await mkdir(join(box.folder, "page", "assets"), { recursive: true });
  await writeFile(join(box.folder, "page", "index.html"), "<p>From the folder");
  await writeFile(join(box.folder, "page", "assets", "app.js"), "");
  await writeFile(join(box.folder, "private.txt"), "");
  const { uiUrl } = await serve(box, ["--ui-dir", "page"]);

  const { body, headers } = await rawRequest(uiUrl);
  assert.equal(body, "<p>From the folder");
  const policy = headers["content-security-policy"];
  assert.match(policy, /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
  assert.doesNotMatch(policy, /unsafe|\*/);
  const inWindow = JSON.parse(await readFile(join(REPOSITORY, "tauri.conf.json"), "utf8")).app.security.csp;
  assert.equal(inWindow.replace(/connect-src [^;]*/, "connect-src 'self'"), policy);

  assert.equal(
    (await rawRequest(uiUrl, { path: "/assets/app.js" })).headers["content-type"],
    "text/javascript",
  );
  for (const path of [
    "/../private.txt",
    "/%2e%2e/private.txt",
    "/..%5cprivate.txt",
    `/${encodeURI(box.folder)}/private.txt`,
    "/assets",
  ]) {
    assert.equal((await rawRequest(uiUrl, { path })).status, 404, path);
  }
});

test("the socket matches many answers to their questions, and brings events", async (t) => {
  const box = await sandbox(t);
  const { mcpUrl, uiUrl } = await serve(box, [box.mod]);
  const page = await pageSocket(box, uiUrl);
  const view = (await page.about("views")).find(({ path }) => path.endsWith(valdora.FILE));
  const { handle } = await page.about("scene", { view: view.id, options: { reveal: [] } });
  const widths = Array.from({ length: 20 }, (_, index) => 300 - index);
  const tiles = await Promise.all(
    widths.map((width) => page.pixels({ scene: handle, scale: 1, x: 0, y: 0, width, height: 8 })),
  );
  assert.deepEqual(
    tiles.map(({ length }) => length / 8 / 4),
    widths,
  );

  await (await httpAgent(box, mcpUrl)).call("hoi4_focus_rewrite", valdora.MOVE);
  await eventually("a review event", () =>
    page.events.some(({ type, workspace }) => type === "review" && workspace === page.workspace),
  );
});

test("a bad question gets an error, and one with no id closes only its own socket", async (t) => {
  const box = await sandbox(t, { mod: null });
  const { uiUrl } = await serve(box);
  const [page, other] = [await pageSocket(box, uiUrl), await pageSocket(box, uiUrl)];
  await assert.rejects(page.ask("formatDisk"), { code: "INVALID_ARGUMENTS", message: /formatDisk/ });
  await assert.rejects(page.pixels({ scene: 99, scale: 1, x: 0, y: 0, width: 1, height: 1 }), {
    code: "HANDLE_EXPIRED",
  });
  page.socket.send("[]");
  assert.equal((await once(page.socket, "close"))[0], 1007);
  assert.deepEqual((await other.ask("appState")).workspaces, []);
});

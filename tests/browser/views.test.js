import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually } from "../support/index.js";
import { BROKER, DEMO, moveBroker, openRoom, TREE_FILE } from "./room.js";

test("each view shows the before and the after", async (t) => {
  const room = await openRoom(t);
  const { page, button, patch } = room;
  await (await room.agent()).propose("Move the broker down", [moveBroker(9, 8)]);
  await room.approvable();
  await page.getByRole("list", { name: "Marked in this view" }).getByText("1 moved").waitFor();
  const old = await room.placeOf(BROKER.id);
  const marked = await patch(old);

  await button("Swipe").click();
  const divider = page.getByRole("slider", { name: "Divider" });
  await divider.press("End");
  const before = await patch(old);
  await divider.press("Home");
  const after = await patch(old);
  assert.notDeepEqual(before, after);
  assert.notDeepEqual(marked, after, "a ghost stands in the old place");
  await page.keyboard.press("b");
  assert.deepEqual(await patch(old), before);

  await button("Onion").click();
  for (const [index, value] of (await patch(old)).entries()) {
    assert.ok(Math.abs(value - (before[index] + after[index]) / 2) <= 2, "half of each");
  }

  await button("Side by side").click();
  const left = await room.placeOf(BROKER.id);
  const right = { ...left, x: left.x + Math.ceil((await room.viewport.boundingBox()).width / 2) };
  assert.notDeepEqual(await patch(left), await patch(right));
  const parent = { x: left.x, y: Math.round(left.y - left.cell.y) };
  assert.deepEqual(await patch(parent), await patch({ ...parent, x: right.x }), "the cameras are linked");

  await button("Source").click();
  const source = page.getByRole("region", { name: "Source diff" });
  await source.locator(".added").waitFor();
  assert.deepEqual(await source.locator(".removed .marked").allTextContents(), ["7"]);
  assert.deepEqual(await source.locator(".added .marked").allTextContents(), ["8"]);
  assert.deepEqual(room.changedFiles(), []);
});

test("next and previous visit every change, with a reward as plain as a move", async (t) => {
  const room = await openRoom(t);
  const { page, panel } = room;
  await (await room.agent()).propose(DEMO.reason, DEMO.edits);
  await room.approvable();
  await panel.getByText("add_stability").first().waitFor();

  const rows = await panel.locator(".change").allInnerTexts();
  assert.ok(rows.length >= 8);
  const current = panel.locator('.change[aria-current="true"]');
  for (const row of rows) {
    await page.keyboard.press("j");
    assert.equal(await current.innerText(), row);
  }
  await page.keyboard.press("k");
  assert.equal(await current.innerText(), rows.at(-2));
});

test("an outside edit and a git commit are compared in the same views", async (t) => {
  const prepare = ({ mod, env }) => {
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
        cwd: mod,
        env,
      });
    git("init", "--quiet");
    git("add", ".");
    git("commit", "--quiet", "-m", "The first version");
  };
  const room = await openRoom(t, { prepare });
  const { page, panel } = room;
  const scene = await room.viewport.getAttribute("data-scene");
  const [path, script] = [join(room.box.mod, TREE_FILE), room.script(BROKER.id)];
  writeFileSync(path, readFileSync(path, "utf8").replace(script, script.replace("y = 7", "y = 8")));
  await eventually("the new scene", async () => (await room.viewport.getAttribute("data-scene")) !== scene);

  await room.button("Activity").click();
  await room.button(/^Unreviewed/).click();
  await panel.getByRole("region", { name: "Moved" }).getByText(BROKER.title).waitFor();
  await room.button("Leave the review").click();

  await page.keyboard.press("g");
  await page.getByRole("option", { name: "The first version" }).click();
  await panel.getByRole("heading", { name: "The first version" }).waitFor();
  await panel.getByRole("region", { name: "Moved" }).getByText(BROKER.title).waitFor();
  assert.equal(await room.approve.count(), 0);
});

test("the views of an area that the page does not know work on the generic canvas", async (t) => {
  const room = await openRoom(t);
  const { page, panel } = room;
  await page.routeWebSocket(/\/ui\/socket$/, (socket) => {
    const server = socket.connectToServer();
    const renamed = (message, from, to) =>
      typeof message === "string" ? message.replaceAll(`"${from}:`, `"${to}:`) : message;
    socket.onMessage((message) => server.send(renamed(message, "plan", "focus")));
    server.onMessage((message) => socket.send(renamed(message, "focus", "plan")));
  });
  await page.reload();
  await room.settled();
  assert.equal(await page.getByRole("group", { name: "How the tree is shown" }).count(), 0);

  await room.find(BROKER.title);
  await panel.getByRole("heading", { name: BROKER.title }).waitFor();
  const place = await room.placeOf(BROKER.id);
  await room.drag(place, { x: place.x, y: place.y + place.cell.y });
  await room.toast(`Moved ${BROKER.title}`);

  await (await room.agent()).propose("Move the broker back", [moveBroker(9)]);
  await room.inbox.getByRole("button", { name: /Move the broker back/ }).click();
  await page.getByRole("list", { name: "Marked in this view" }).getByText("1 moved").waitFor();
  await room.approve.click();
  await room.toast("Written");
  assert.deepEqual(room.changedFiles(), []);
});

test("a proposal without a reason says where it lies, and its new file is not offered to the editor", async (t) => {
  const room = await openRoom(t);
  const agent = await room.agent();
  await agent.propose(undefined, [moveBroker(9, 8)]);
  await room.panel.getByRole("heading", { name: "Moved 1 in Meridia" }).waitFor();
  await room.inbox.getByText("no reason given").waitFor();

  await agent.call("hoi4_source_edit", {
    edits: [{ op: "create", path: "events/new.txt", text: "add_namespace = new\n" }],
  });
  await room.button("Source").click();
  await room.button(/events\/new\.txt$/).waitFor();
  await room.button(`Open ${TREE_FILE} in your editor`).waitFor();
  assert.equal(await room.button("Open events/new.txt in your editor").count(), 0);
});

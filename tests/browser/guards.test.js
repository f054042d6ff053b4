import assert from "node:assert/strict";
import { test } from "node:test";
import { AGENT_TOKEN, eventually } from "../support/index.js";
import { BROKER, moveBroker, openRoom, setCost } from "./room.js";

const PRESS = "MER_a_free_press";

test("Approve waits until its revision is drawn", async (t) => {
  const room = await openRoom(t);
  const { page, wire, approve } = room;
  const agent = await room.agent();
  for (const [revision, y] of [
    [1, 8],
    [2, 9],
  ]) {
    wire.holdPixels();
    await agent.propose(`Move it to row ${y}`, [moveBroker(9, y)]);
    await room.panel.getByText(`Move it to row ${y}`).waitFor();
    await page.getByRole("status", { name: "Approval" }).getByText("Drawing…").waitFor();
    assert.equal(await approve.isDisabled(), true, `revision ${revision}`);
    await page.keyboard.press("Control+Enter");
    wire.release();
    await room.approvable();
  }
  assert.ok(!wire.sent.some(({ request }) => request?.method === "approve"));
  assert.deepEqual(room.changedFiles(), []);
});

test("Approve writes the revision on show and nothing later", async (t) => {
  const room = await openRoom(t);
  const agent = await room.agent();
  const press = room.script(PRESS);
  await agent.propose("Move the broker", [moveBroker(9, 8)]);
  await room.approvable();
  await room.page.keyboard.press("c");
  await room.page.getByRole("textbox", { name: "Comment" }).fill("Looks right");
  await agent.propose("Quicken the press", [setCost(PRESS, 3)]);
  await room.button("Show revision 2").waitFor();

  await room.approve.click();
  await room.toast("Written");
  assert.match(room.script(BROKER.id), /y = 8\n/);
  assert.equal(room.script(PRESS), press);
  await room.panel.getByRole("button", { name: "Changes 1" }).click();
  await room.panel.locator(".change", { hasText: "A Free Press" }).waitFor();
  await room.approvable();
});

test("markup from an agent is shown as text, and inline script does not run", async (t) => {
  const room = await openRoom(t);
  const { page, panel } = room;
  const markup = (name) => `<b class=planted>${name}</b>`;
  const agent = await room.agent(markup("name"));
  const id = await agent.propose(markup("reason"), [
    { op: "setText", id: BROKER.id, title: markup("title") },
  ]);
  await agent.call("review_reply", { proposalId: id, text: markup("comment") });
  await room.approvable();
  await page.keyboard.press("a");
  for (const [tab, names] of [
    [/^Changes/, ["name", "reason", "title"]],
    [/^Comments/, ["comment"]],
  ]) {
    await panel.getByRole("button", { name: tab }).click();
    for (const name of names) await panel.getByText(markup(name)).first().waitFor();
    assert.equal(await page.locator(".planted").count(), 0);
  }

  const other = await page.context().newPage();
  await other.goto(room.server.uiUrl);
  await other.evaluate(() => {
    document.addEventListener("securitypolicyviolation", () => (window.refused = true));
    document.head.append(
      Object.assign(document.createElement("script"), { textContent: "window.ran = true" }),
    );
  });
  await eventually("the refusal", () => other.evaluate(() => window.refused));
  assert.equal(await other.evaluate(() => window.ran), undefined);
});

test("the agent's token does not open the page, and the page's leaves the address", async (t) => {
  const { page, server } = await openRoom(t);
  assert.ok(!page.url().includes("token"));
  const other = await page.context().newPage();
  await other.goto(server.uiUrl.replace(/token=.*/, `token=${AGENT_TOKEN}`));
  await other.getByText("Not connected to Sandtable").waitFor();
  assert.equal(await other.getByTestId("viewport").count(), 0);
});

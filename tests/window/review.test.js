// The loop, in the real window.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import {
  eventually,
  httpAgent,
  KEY,
  noWindow as skip,
  openWindow,
  REPOSITORY,
  sandbox,
  valdora,
} from "../support/index.js";

const screenshot = (window, name) =>
  window.screenshot(join(REPOSITORY, "test-results", `window-${name}.png`));

/** How many colours the canvas has within a rectangle of the scene. Bare ground has one or two. */
async function coloursIn(window, rect) {
  const count = ({ x, y, width, height }, camera) => {
    const context = document.querySelector("[data-testid=viewport] canvas").getContext("2d");
    const area = [x - camera.x, y - camera.y, width, height].map(
      (length) => length * camera.zoom * devicePixelRatio,
    );
    return new Set(new Uint32Array(context.getImageData(...area).data.buffer)).size;
  };
  return window.evaluate(count, rect, await window.settled());
}

test(
  "an agent moves a focus over HTTP, the window shows it, and a click writes that one value",
  { skip },
  async (t) => {
    const box = await sandbox(t);
    const window = await openWindow(box, [box.mod]);
    await window.settled();
    const agent = await httpAgent(box, window.mcpUrl);
    const { workspaceId: workspace, data } = await agent.call("hoi4_focus_rewrite", valdora.MOVE);

    await window.find("[aria-label=Inbox] button", valdora.MOVE.reason);
    await window.find("button", "Approve");
    const subject = { kind: "proposal", id: data.proposalId, revision: 1, unticked: [], since: null };
    const [mark] = (await window.ask("compare", { workspace, subject })).changes[0].marks;
    const icon = { ...mark.after, height: mark.after.height / 2 };
    assert.ok((await coloursIn(window, icon)) > 300, "the focus's icon is drawn in its new cell");
    await screenshot(window, "proposal");
    await window.press("b");
    await eventually("an empty cell in the before", async () => (await coloursIn(window, icon)) < 100);
    await window.press("b");
    valdora.assertUntouched(box.mod);

    await window.click("footer button", "Approve");
    assert.equal((await agent.call("review_wait", { proposalId: data.proposalId })).status, "approved");
    valdora.assertMoved(box.mod);
  },
);

test("a whole review needs only the keyboard", { skip }, async (t) => {
  const box = await sandbox(t);
  const window = await openWindow(box, [box.mod]);
  await window.settled();
  const agent = await httpAgent(box, window.mcpUrl);
  const dearer = { op: "set", id: "VAL_white_coal", key: "cost", value: 77 };
  const first = await agent.call("hoi4_focus_rewrite", {
    ...valdora.MOVE,
    edits: [{ ...valdora.MOVE.edits[0], y: 7 }, dearer],
  });
  const { proposalId } = first.data;
  await window.find("footer button", "Approve");
  const goToChange = (label) =>
    eventually(`the change to ${label}`, async () => {
      await window.press("j");
      return (
        await window.evaluate(() => document.querySelector(".change[aria-current=true]").textContent)
      ).includes(label);
    });

  // Look at it in each view, pin a comment, and send it back.
  for (const view of "23451") await window.press(view);
  await goToChange("Valdora Stands");
  await window.press("c");
  await window.find("textarea:focus");
  await window.type("One row is enough");
  await window.press(KEY.control, KEY.enter);
  await window.find("p", "One row is enough");
  await window.press(KEY.escape);
  await window.press("r");
  await window.find("dialog textarea:focus");
  await window.press(KEY.enter);
  const verdict = await eventually("the verdict", async () => {
    const reply = await agent.call("review_wait", { proposalId });
    return reply.status === "changes_requested" && reply;
  });
  assert.deepEqual(
    verdict.comments.map(({ text, anchor }) => [text, anchor.thing]),
    [["One row is enough", valdora.FOCUS]],
  );

  // Take the revised move, and leave the new cost out.
  await agent.call("hoi4_focus_rewrite", valdora.MOVE);
  await eventually("the second revision", async () => {
    await window.press(KEY.shift, "L");
    return window.evaluate(() => document.querySelector("[aria-label=Revision]").value === "2");
  });
  await goToChange("White Coal");
  await window.press("x");
  await window.find("footer button", "Approve 1 of 2");
  await screenshot(window, "keyboard");
  await window.press(KEY.control, KEY.enter);
  await eventually("the write", () => readFileSync(join(box.mod, valdora.FILE), "utf8").includes("y = 6"));
  assert.equal((await agent.call("review_wait", { proposalId })).status, "partly_approved");
  valdora.assertMoved(box.mod);
});

test(
  "the window runs no injected script, shows markup as text, and opens no door for a browser",
  { skip },
  async (t) => {
    const box = await sandbox(t);
    const window = await openWindow(box, [box.mod]);
    const markup = '<img id="injected" src="x">';
    await (
      await httpAgent(box, window.mcpUrl, { name: markup })
    ).call("hoi4_focus_rewrite", { ...valdora.MOVE, reason: markup });
    await window.find("[aria-label=Inbox] button", markup);
    const outcome = await window.evaluate(() => {
      document.body.append(
        Object.assign(document.createElement("script"), { textContent: "window.ran = true" }),
      );
      return { ran: "ran" in window, injected: document.getElementById("injected") !== null };
    });
    assert.deepEqual(outcome, { ran: false, injected: false });
    for (const path of ["/", "/ui/socket"])
      assert.equal((await fetch(new URL(path, window.mcpUrl))).status, 404);
  },
);

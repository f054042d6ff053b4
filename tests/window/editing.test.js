// The person's own edits, in the real window.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { eventually, KEY, noWindow as skip, openWindow, sandbox, valdora } from "../support/index.js";

async function showValdora(box) {
  const window = await openWindow(box, [box.mod]);
  await window.click(`button[title$="${valdora.FILE}"]`);
  await window.find("[data-testid=viewport][aria-label^=Valdora]");
  await window.settled();
  return window;
}

test("a dragged focus is written, and Ctrl-Z takes it back", { skip }, async (t) => {
  const box = await sandbox(t);
  const window = await showValdora(box);
  await window.press("/");
  await window.find("dialog input:focus");
  await window.type(valdora.FOCUS);
  await window.press(KEY.enter);
  await window.find("[aria-live]", "Valdora Stands");

  const workspace = (await window.ask("appState")).workspaces[0].id;
  const view = (await window.ask("views", { workspace })).find(({ path }) => path.endsWith(valdora.FILE)).id;
  const { things, grid } = await window.ask("scene", { workspace, view, options: { reveal: [] } });
  const { rect } = things.find(({ id }) => id === valdora.FOCUS);
  const camera = await window.settled();
  const corner = await window.evaluate(() =>
    document.querySelector("[data-testid=viewport]").getBoundingClientRect().toJSON(),
  );
  const moveTo = (rows) => ({
    type: "pointerMove",
    x: Math.round(corner.x + (rect.x + rect.width / 2 - camera.x) * camera.zoom),
    y: Math.round(corner.y + (rect.y + rect.height / 2 + rows * grid.y - camera.y) * camera.zoom),
  });
  await window.mouse([
    moveTo(0),
    { type: "pointerDown", button: 0 },
    moveTo(0.5),
    moveTo(1),
    { type: "pointerUp", button: 0 },
  ]);
  await window.find("button", "Undo");
  valdora.assertMoved(box.mod);

  await eventually("the undo", async () => {
    await window.press(KEY.control, "z");
    return (await window.ask("history", { workspace })).entries[0].undone;
  });
  valdora.assertUntouched(box.mod);
});

test("a file saved in an editor is drawn without being asked for", { skip }, async (t) => {
  const box = await sandbox(t);
  const window = await showValdora(box);
  const picture = () =>
    window.evaluate(() => document.querySelector("[data-testid=viewport] canvas").toDataURL());
  const [file, before] = [join(box.mod, valdora.FILE), await picture()];
  const script = readFileSync(file, "utf8");

  writeFileSync(file, script.replaceAll(/icon = \w+/g, "icon = GFX_focus_army_flag_banners"));
  await eventually("new icons", async () => (await picture()) !== before);
  writeFileSync(file, script);
  await eventually("the old icons", async () => (await picture()) === before);
  assert.ok(
    (await window.ask("activity", { workspace: "auto_my_mod" })).some(({ kind }) => kind === "outside"),
  );
});

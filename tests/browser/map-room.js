// The page on the fixture mod's world, with what the tests do to it again and again.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as support from "../support/index.js";
import { openRoom } from "./room.js";

export const WORLD = JSON.parse(readFileSync(join(support.REPOSITORY, "fixtures", "world.json"), "utf8"));

/** Unless it is `withTrees`, the mod has no focus tree or large window, which would open first and take seconds to draw. */
export async function openMap(t, { withTrees = false, prepare, ...settings } = {}) {
  const room = await openRoom(t, {
    ...settings,
    prepare(box) {
      if (!withTrees) rmSync(join(box.mod, "common", "national_focus"), { recursive: true });
      if (!withTrees) rmSync(join(box.mod, "interface", "meridia_council.gui"));
      return prepare?.(box);
    },
  });
  const { page, box, viewport } = room;
  await room.button(/^World/).click();
  await page.getByRole("combobox", { name: "Layer" }).waitFor();
  await room.settled();
  const socket = await support.pageSocket(box, room.server.uiUrl);
  const options = { variant: null, reveal: [] };
  const { bounds, things } = await socket.about("scene", {
    snapshot: null,
    view: "map:world",
    options,
    previous: null,
  });

  /** A province, state or region on disk. */
  const record = async (thing) =>
    (await socket.about("inspect", { snapshot: null, view: "map:world", thing })).record;

  /** Where a point of the map is on the canvas, on the lap that is closest to the middle. */
  async function onCanvas({ x, y }) {
    await room.settled();
    const [left, top, zoom] = (await room.camera()).split(",").map(Number);
    const middle = left + (await viewport.boundingBox()).width / 2 / zoom;
    const near = x + Math.round((middle - x) / bounds.width) * bounds.width;
    return { x: (near - left) * zoom, y: (y - top) * zoom };
  }

  async function middleOf(province) {
    const { centre } = await record(`province:${province}`);
    return onCanvas({ x: centre.x + 0.5, y: centre.y + 0.5 });
  }

  return {
    ...room,
    record,
    onCanvas,
    middleOf,
    /** The middle of a thing's box, on the map. */
    centreOf(id) {
      const { x, y, width, height } = things.find((thing) => thing.id === id).rect;
      return { x: x + width / 2, y: y + height / 2 };
    },
    card: page.getByRole("form", { name: "Edit under way" }),
    read: (path) => readFileSync(join(box.mod, path), "utf8"),
    clickOn: async (province, modifiers = []) =>
      viewport.click({ position: await middleOf(province), modifiers }),
    inspected: (name) => room.panel.getByRole("heading", { name, exact: true }).waitFor(),
  };
}

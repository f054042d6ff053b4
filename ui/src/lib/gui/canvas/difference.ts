import type { Mod } from "../../mod/mod.svelte";
import { around, grown, intersection } from "../../viewport/geometry";
import type { Shown } from "../../viewport/picture";
import { areaOf } from "../elements";
import { type Patch, patchOf, sideScene } from "../../viewport/pixels";
import type { Draft } from "../scenario";

const MOST_PIXELS = 1_500_000;
const LONGEST_SIDE = 4000;

/** What to lay over the canvas so that it shows the window with `fields` changed. Null if that looks the same. */
export async function differenceOf(
  mod: Mod,
  shown: Shown,
  fields: Draft,
  scale: number,
): Promise<Patch | null> {
  const scenario = { ...shown.window?.scenario, ...fields };
  const { handle, damage, bounds } = await sideScene(
    mod,
    shown,
    scenario,
    mod.stage.variant,
    shown.scene.handle,
  );
  const changed = damage ? around(damage) : bounds;
  const rect = changed && intersection(grown(changed, 1), bounds);
  if (!rect) return null;
  const most = Math.min(
    Math.sqrt(MOST_PIXELS / areaOf(rect)),
    LONGEST_SIDE / Math.max(rect.width, rect.height),
  );
  return patchOf(handle, rect, Math.min(scale, most));
}

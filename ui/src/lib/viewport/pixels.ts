/** Pictures of a view beside those on the canvas, such as thumbnails, icons and frames of an animation. */
import { backend } from "../backend";
import type { JsonValue, Rect, SceneInfo } from "../backend/wire";
import type { Mod } from "../mod/mod.svelte";
import type { Shown } from "./picture";

export interface Patch {
  /** In the scene. */
  rect: Rect;
  image: ImageBitmap;
  /** Equal for equal pixels. */
  print: number;
}

export async function sideScene(
  mod: Mod,
  { snapshot, view }: Pick<Shown, "snapshot" | "view">,
  scenario: JsonValue,
  variant: string | null,
  previous: number | null,
): Promise<SceneInfo> {
  // The program keeps the scenes that were used last, and those on the canvas must stay among them.
  const { after, before } = mod.stage.scenes.value ?? {};
  for (const scene of [after, before].flatMap((shown) => shown?.scene.handle ?? []))
    backend.call("pick", { scene, at: { x: 0, y: 0 } }).catch(() => {});
  const options = { variant, reveal: [], scenario };
  return mod.call("scene", { snapshot, view, options, previous });
}

/** Covers `rect` with whole pixels, which at the canvas's own scale are those of its tiles. */
export async function patchOf(scene: number, rect: Rect, wanted: number): Promise<Patch> {
  const scale = Math.fround(wanted);
  const [x, y] = [Math.floor(rect.x * scale), Math.floor(rect.y * scale)];
  const width = Math.max(Math.ceil((rect.x + rect.width) * scale) - x, 1);
  const height = Math.max(Math.ceil((rect.y + rect.height) * scale) - y, 1);
  const rgba = await backend.pixels({ scene, scale, x, y, width, height });
  return {
    rect: { x: x / scale, y: y / scale, width: width / scale, height: height / scale },
    image: await createImageBitmap(new ImageData(rgba, width, height)),
    print: rgba.reduce((sum, byte) => Math.imul(sum ^ byte, 16777619), x + y),
  };
}

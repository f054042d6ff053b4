/** Pictures of icons, which the program draws as a scene. */
import { untrack } from "svelte";
import type { Attachment } from "svelte/attachments";
import type { Rect } from "../../backend/wire";
import { patchOf, sideScene } from "../../viewport/pixels";
import type { Mod } from "../../mod/mod.svelte";
import { attempt } from "../../state/toasts.svelte";

export const COLUMNS = 5;

/** Fills a canvas with a sheet of `names`, or with the part of it that `crop` picks. */
export function sheetOf(
  mod: Mod,
  names: string[],
  columns: number,
  crop = (bounds: Rect): Rect => bounds,
): Attachment<HTMLCanvasElement> {
  return (canvas) => {
    let isWanted = true;
    const paint = async (): Promise<void> => {
      const source = { snapshot: null, view: mod.trees.view ?? "" };
      const { handle, bounds } = await sideScene(mod, source, { icons: { names, columns } }, null, null);
      if (!isWanted) return;
      const rect = crop(bounds);
      const { image } = await patchOf(
        handle,
        rect,
        (Math.max(canvas.clientWidth, 1) * devicePixelRatio) / rect.width,
      );
      if (!isWanted) return image.close();
      [canvas.width, canvas.height] = [image.width, image.height];
      canvas.getContext("2d")?.drawImage(image, 0, 0);
      canvas.dataset.drawn = "true";
      image.close();
    };
    untrack(() => void attempt(paint));
    return () => (isWanted = false);
  };
}

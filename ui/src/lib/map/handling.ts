import type { Thing } from "../backend/wire";
import type { Mod } from "../mod/mod.svelte";
import { centre } from "../viewport/geometry";
import type { Handling } from "../viewport/handling";
import { closestTo } from "../viewport/laps";
import { MapClicks } from "./clicks";
import { levelOf } from "./things";

export function mapHandling(mod: Mod): Handling {
  const { stage, atlas, editing } = mod;
  const clicks = new MapClicks(mod);

  /** The things of the selection's level, each on the lap where it is closest. */
  function peers(): Thing[] {
    const [current] = stage.selected;
    const { x } = centre(current?.rect ?? stage.camera.visible());
    return atlas
      .peers(current ? levelOf(current.id) : atlas.level)
      .map((thing) => ({ ...thing, rect: closestTo(x, thing.rect, atlas.lap) }));
  }

  return {
    // Boxes say little on a map, so what lies at a point has to be asked for.
    thingAt: () => null,
    thingsIn: (box) => atlas.thingsIn(box),
    walk: () => (editing.wanted ? null : peers()),
    leave: () => atlas.point(null),
    onDrag: () => atlas.point(null),
    click: ({ point, side }, pick) => clicks.click(point, side, pick),
    doubleClick: ({ point, side }) => clicks.doubleClick(point, side),

    hover(point, side) {
      atlas.point(point, side);
      return true;
    },

    claim(origin) {
      if (editing.tool?.kind !== "split") return editing.wanted ? "pan" : null;
      return {
        begin: () => editing.extendLine(origin.point, true),
        move: ({ point }) => editing.extendLine(point),
      };
    },
  };
}

import type { Mod } from "../mod/mod.svelte";
import { counted } from "../parts/words";
import type { Manner } from "../viewport/manner";
import type { Overlay } from "../viewport/picture";
import { composeMap } from "./compose.svelte";
import { MAP_FRAMING } from "./framing";
import { mapHandling } from "./handling";
import { paintMap, paintPixelGrid } from "./paint-map";
import type { MapPicture } from "./picture";
import { finest } from "./things";

export function mapManner(mod: Mod): Manner {
  const { atlas } = mod;
  const picture = composeMap(mod);
  return {
    wraps: true,
    isDense: true,
    framing: MAP_FRAMING,
    handling: mapHandling(mod),
    framedMarks: finest,
    ghosts: () => [],
    showPixel: (pixel, symbol) => atlas.showPixel(pixel, symbol),

    get overlay() {
      const map = picture();
      return map && overlayOf(map);
    },

    // The corner of a box may lie in another country, so a pin stands within the thing.
    pinPlace(thing, box) {
      const heart = (atlas.shape(thing) ?? atlas.shape(thing, "before"))?.heart;
      return heart ? { ...heart, width: 0, height: 0 } : box;
    },

    carried(changes) {
      // A province is reassigned whatever else happens to it, such as a change of its railway.
      const marks = changes.flatMap(({ marks }) => marks).filter((mark) => mark.carried && mark.before);
      const { size } = new Set(marks.map(({ thing }) => thing));
      return size > 0 ? { label: `${counted(size, "province")} reassigned`, isHatched: true } : null;
    },
  };
}

function overlayOf(map: MapPicture): Overlay {
  return {
    loading: map.loading,
    showsSelection: true,
    showsSpotlight: true,
    paintBelowBoxes({ context, lens, picture: { after } }) {
      if (after) paintPixelGrid(context, lens, after.scene.bounds.height);
    },
    paintMarks: ({ context, laps, side, picture }) => paintMap(context, laps, map, side, picture.layout),
  };
}

import type { JsonValue, Thing } from "../../backend/wire";
import type { Mod } from "../../mod/mod.svelte";
import type { Manner, SideOrder } from "../../viewport/manner";
import { ghostsOf } from "../../viewport/marks";
import { paintMarks } from "../../viewport/paint-marks";
import type { Overlay, Shown } from "../../viewport/picture";
import { windowIn } from "../ask";
import { isLeaf } from "../elements";
import { placedIn, standingOff } from "../marks";
import { type Draft, hasSteps } from "../scenario";
import type { WindowState } from "../wire";
import { composeWindow } from "./compose.svelte";
import { WINDOW_FRAMING } from "./framing";
import { windowHandling } from "./handling";
import { paintDoubts, paintPatches, paintSelection } from "./paint";
import type { WindowPicture } from "./picture";

declare module "../../viewport/picture" {
  interface Shown {
    /** Of a scripted window: the elements in the state that is drawn. */
    window?: WindowState;
  }
}

export function windowManner(mod: Mod): Manner {
  const { stage, gui } = mod;
  const picture = composeWindow(mod);
  // All of a window lies within containers, which leave its ghosts readable.
  const isSolid = ({ id }: Thing): boolean => {
    const element = gui.preview.elements.after.get(id);
    return !element || isLeaf(element);
  };
  return {
    isDense: true,
    minimapAbove: 1,
    framing: WINDOW_FRAMING,
    handling: windowHandling(mod),
    fetchSide: (order) => fetchWindow(mod, order),
    placeMarks: (marks) => placedIn(marks, stage.things),
    ghosts: (marks, things) => ghostsOf(marks, things.filter(isSolid)),
    pinPlace: (thing, box) => (stage.thing(thing)?.covered ? undefined : box),

    get overlay() {
      const window = picture();
      return window && overlayOf(window);
    },
  };
}

/** The scene and the elements are asked for at once, unless clicks have to be carried out first. */
async function fetchWindow(mod: Mod, { source, options, after, fetch }: SideOrder): Promise<Shown> {
  const wanted = options.scenario as Draft;
  const posed = windowIn(mod, source, wanted, after?.window?.scenario);
  const scenario = (hasSteps(wanted) ? (await posed).scenario : wanted) as JsonValue;
  const [shown, window] = await Promise.all([fetch({ ...options, scenario }), posed]);
  return { ...shown, window };
}

function overlayOf(window: WindowPicture): Overlay {
  return {
    showsSelection: true,
    paintIntoTiles: ({ context, lens }) => paintPatches(context, lens, window.patches),
    paintBelowBoxes({ context, lens, picture }) {
      if (picture.layout === "after") paintDoubts(context, lens, window.doubts);
    },
    paintMarks: (pane) => paintMarks(pane, standingOff(pane.picture.marks, pane.lens.zoom)),
    paintOnTop: ({ context, lens, side }) => paintSelection(context, lens, window, side),
  };
}

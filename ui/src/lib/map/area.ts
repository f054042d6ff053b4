import { devicePixelRatio } from "svelte/reactivity/window";
import type { Area } from "../mod/areas";
import type { Mod } from "../mod/mod.svelte";
import { Atlas } from "./atlas.svelte";
import BitmapChange from "./BitmapChange.svelte";
import { layerChoices, mapThingChoices } from "./choices";
import { mapCommands } from "./commands";
import { mapEditCommands } from "./edit/commands";
import { Editing } from "./edit/editing.svelte";
import { mapManner } from "./manner";
import MapActions from "./MapActions.svelte";
import MapControls from "./MapControls.svelte";
import MapPanel from "./MapPanel.svelte";
import OverlayMenu from "./OverlayMenu.svelte";
import PixelStatus from "./PixelStatus.svelte";

declare module "../mod/mod.svelte" {
  interface Mod {
    atlas: Atlas;
    editing: Editing;
  }
}

export default function mapArea(mod: Mod): Area {
  const { stage } = mod;
  const atlas = (mod.atlas = new Atlas(mod));
  const editing = (mod.editing = new Editing(mod));
  return {
    commands: { ...mapCommands(mod), ...mapEditCommands(mod) },
    canvas: mapManner(mod),
    things: ["state", "states"],
    Binary: BitmapChange,
    variantName: "Layer",
    Tools: OverlayMenu,
    Controls: MapControls,
    Status: PixelStatus,
    Panel: MapPanel,
    Actions: MapActions,
    hints: [
      { to: "Select a state", how: "Double-click" },
      { to: "Layers and overlays", chord: "t" },
    ],
    request: "give these to a new country",
    options: { prompt: "Choose a layer or an overlay", choices: () => layerChoices(mod) },

    get inUse() {
      return !!editing.tool;
    },
    get canStepOut() {
      return !!(editing.tool ?? atlas.beacon) || editing.notes.length > 0;
    },
    get cursor() {
      return editing.wanted && "crosshair";
    },

    // A map takes the longest to read, so it opens first only where there is nothing else.
    rank: () => 3,
    thingChoices: () => mapThingChoices(mod),

    stepOut() {
      if (!editing.tool && editing.notes.length === 0) return false;
      editing.dismiss();
      return true;
    },

    question(usual) {
      const [overlays, density] = [atlas.chosenOverlays ?? undefined, devicePixelRatio.current];
      return { ...usual, options: { ...usual.options, reveal: [], overlays, density } };
    },

    showMark({ view, thing, after }, marks) {
      // The id of something that was merged away may be another thing's now.
      const isTaken = !after && stage.things.after.has(thing);
      // The marks of one change belong together, as the provinces of a railway do.
      stage.visit(
        view,
        isTaken ? [] : [thing],
        marks.flatMap((mark) => [mark.before, mark.after]),
      );
    },

    takeKey({ key }) {
      if (key !== "Enter" || !editing.wanted) return false;
      void editing.write();
      return true;
    },
  };
}

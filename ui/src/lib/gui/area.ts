import type { Area } from "../mod/areas";
import type { Mod } from "../mod/mod.svelte";
import { preferences } from "../state/preferences.svelte";
import { WAIT } from "../state/resource.svelte";
import { windowManner } from "./canvas/manner";
import WindowControls from "./canvas/WindowControls.svelte";
import { guiCommands } from "./commands";
import { guiEditCommands } from "./edit/commands";
import { cursorOf } from "./edit/resize";
import ElementFacts from "./ElementFacts.svelte";
import ContactSheet from "./gallery/ContactSheet.svelte";
import Filmstrip from "./gallery/Filmstrip.svelte";
import GalleryGrid from "./gallery/GalleryGrid.svelte";
import { Gui } from "./gui.svelte";
import { lookChoices } from "./looks";
import { heldIn } from "./play/clicks";
import { playCommands } from "./play/commands";
import SaveDialog from "./play/SaveDialog.svelte";
import { isScripted } from "./views";
import WindowBar from "./WindowBar.svelte";
import WindowPanel from "./WindowPanel.svelte";

declare module "../mod/mod.svelte" {
  interface Mod {
    gui: Gui;
  }
}

declare module "../state/app.svelte" {
  interface DialogNames {
    gui: "saveScenario";
  }
}

const COVERS = { sheet: { View: ContactSheet, title: "All windows" }, gallery: { View: GalleryGrid } };

export default function guiArea(mod: Mod): Area {
  const { stage, review } = mod;
  const gui = (mod.gui = new Gui(mod));
  const { play, preview, hands } = gui;
  return {
    commands: { ...playCommands(mod), ...guiCommands(mod), ...guiEditCommands(mod) },
    dialogs: { saveScenario: SaveDialog },
    canvas: windowManner(mod),
    things: ["element", "elements"],
    Bar: WindowBar,
    variantName: null,
    Controls: WindowControls,
    Panel: WindowPanel,
    Facts: ElementFacts,
    request: "line these up",
    listCommand: "contactSheet",
    resetCommand: "resetState",
    options: { prompt: "Choose a tab, state, resolution, scale or variant", choices: () => lookChoices(mod) },

    get Foot() {
      return preferences.filmstrip ? Filmstrip : undefined;
    },
    get cover() {
      return gui.cover && COVERS[gui.cover];
    },
    get inUse() {
      return play.isOn;
    },
    get isBusy() {
      return gui.isBusy;
    },
    get canStepOut() {
      return !!gui.cover || play.isOn;
    },
    get keysHint() {
      return play.isOn
        ? "Arrow keys pick a button, and Enter clicks it."
        : "Arrow keys select, with Shift they pan, and with Alt they move the selection.";
    },
    get cursor() {
      if (play.isOn) return play.pointer.cursor;
      return hands.grip && hands.handles.length > 0 ? cursorOf(hands.grip) : null;
    },
    get pointedAt() {
      return play.pointer.target?.id;
    },

    stepOut: () => gui.stepOut(),
    uncover: () => (gui.cover = null),
    introduce: (view) => gui.introduce(view),
    reveal: (view, things) => preview.reveal(view, things),
    rank: (view) => (isScripted(view) ? 1 : 2),
    // A mod can have hundreds of windows, which the contact sheet shows better.
    listed: (view) => (isScripted(view) ? 12 : 5),
    // Its places are those of another state, perhaps on another screen.
    showMark: ({ view, thing }) => stage.visit(view, [thing]),
    question: (usual) =>
      preview.isSeeking
        ? WAIT
        : { ...usual, options: { ...usual.options, reveal: [], scenario: preview.scenario } },

    takeKey(event) {
      const approves = review.target && (event.ctrlKey || event.metaKey);
      const isRightClick = event.key === "ContextMenu";
      if (!play.isOn || !(isRightClick || (event.key === "Enter" && !approves))) return false;
      play.click(play.pointer.target, heldIn(event, isRightClick));
      return true;
    },
  };
}

import type { Finding } from "../backend/wire";
import { chordOf } from "../commands/keys";
import type { Area } from "../mod/areas";
import type { Mod } from "../mod/mod.svelte";
import { treeManner } from "./canvas/manner";
import TreeControls from "./canvas/TreeControls.svelte";
import { treeCommands } from "./commands";
import { treeEditCommands } from "./edit/commands";
import FocusActions from "./edit/FocusActions.svelte";
import LinkFacts from "./edit/LinkFacts.svelte";
import IconDialog from "./icons/IconDialog.svelte";
import TreeBar from "./TreeBar.svelte";
import TreePanel from "./TreePanel.svelte";
import { Trees } from "./trees.svelte";

declare module "../mod/mod.svelte" {
  interface Mod {
    trees: Trees;
  }
}

declare module "../state/app.svelte" {
  interface DialogNames {
    focus: "icons";
  }
}

const LINKS = { labels: ["Requires", "And", "Excludes"], Rows: LinkFacts };

export default function focusArea(mod: Mod): Area {
  const trees = (mod.trees = new Trees(mod));
  const { player, hands } = trees;
  return {
    commands: { ...treeEditCommands(mod), ...treeCommands(mod) },
    dialogs: { icons: IconDialog },
    canvas: treeManner(mod),
    things: ["focus", "focuses"],
    Bar: TreeBar,
    Controls: TreeControls,
    Panel: TreePanel,
    Actions: FocusActions,
    hints: [
      { to: "Move", how: "Drag it" },
      { to: "Edit or add", how: "Double-click it, or the ground" },
      { to: "Link", how: "Select it, and drag a handle" },
    ],
    request: "move these two cells left",
    options: {
      prompt: "Choose a country, a DLC, a flag or a language",
      choices: () => player.paletteChoices(),
    },

    get inUse() {
      return trees.isEngaged;
    },
    get canStepOut() {
      return trees.isEngaged || hands.notes.length > 0;
    },
    get legend() {
      const icons = mod.info.game ? "" : " Without the game, a plain emblem stands in for each of its icons.";
      return `A faded branch is one that the player would not see.${icons}`;
    },
    get editedFacts() {
      return trees.subject ? LINKS : null;
    },
    get keysHint() {
      return player.isWalking
        ? "Arrow keys select, and Enter ticks a focus."
        : "Arrow keys select, with Shift they pan, and with Alt they move the selection.";
    },
    get cursor() {
      return trees.pointer.cursor;
    },
    get fix() {
      return trees.isEditable ? (findings: Finding[]) => hands.fix(findings) : undefined;
    },

    stepOut: () => trees.stepOut(),
    question: (usual) => ({ ...usual, options: { ...usual.options, scenario: player.scenario } }),

    takeKey(event) {
      if (chordOf(event) !== "enter") return false;
      // The keyboard may go to a button, which this stroke must not press.
      event.preventDefault();
      if (!event.repeat) trees.confirm();
      return true;
    },
  };
}

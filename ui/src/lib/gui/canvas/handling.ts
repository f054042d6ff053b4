import type { Mod } from "../../mod/mod.svelte";
import type { Handling } from "../../viewport/handling";
import { thingAt } from "../../viewport/things";
import { heldIn } from "../play/clicks";

/** The pointer edits a window, or in play mode it is the player's. */
export function windowHandling({ stage, conversation, gui }: Mod): Handling {
  const { play, hands } = gui;
  const isPlaying = (): boolean => play.isOn && !conversation.pinning;
  return {
    grasped: ({ point, thing }) => hands.graspedAt(point, thing),
    leave: () => (play.pointer.at = null),
    cancel: () => hands.cancel(),
    wheel: (point, { x, y }, { ctrlKey }) => isPlaying() && !ctrlKey && play.scroll(point, y || x),

    thingAt(point, side, ghosts) {
      const removed = ghosts.filter(({ id }) => !stage.things.after.has(id));
      return thingAt(removed, point) ?? gui.thingAt(point, side);
    },

    walk(things) {
      play.pointer.at = null;
      return gui.walked(things);
    },

    hover(point, side) {
      if (isPlaying()) play.pointer.at = side === "after" ? point : null;
      else hands.grip = hands.gripAt(point);
      return isPlaying();
    },

    claim({ point }) {
      if (isPlaying()) return "pan";
      const grip = hands.gripAt(point);
      return grip && { move: (_, by) => hands.stretch(grip, by), release: () => hands.release() };
    },

    interceptClick({ point, side }, event) {
      if (!isPlaying()) return false;
      if (event.button !== 1 && side === "after") play.clickAt(point, heldIn(event, event.button === 2));
      return true;
    },
  };
}

import type { Mod } from "../../mod/mod.svelte";
import type { Handling } from "../../viewport/handling";
import type { Manner } from "../../viewport/manner";
import { composeTree } from "./compose.svelte";
import { paintTree } from "./paint";

export function treeManner(mod: Mod): Manner {
  const picture = composeTree(mod);
  return {
    handling: treeHandling(mod),
    liftsSelection: true,
    writeMove: (lift, view) => mod.trees.moving.write(lift, view),

    get overlay(): Manner["overlay"] {
      const tree = picture();
      return (
        tree && {
          paintOnTop: ({ context, lens, side }) => side === "after" && paintTree(context, lens, tree),
        }
      );
    },
  };
}

function treeHandling({ stage, conversation, trees: { pointer } }: Mod): Handling {
  return {
    grasped: ({ thing }) => (pointer.isPicking ? null : thing),
    cancel: () => (pointer.pulled = null),
    doubleClick: ({ point, thing }) => pointer.doubleClick(point, thing),

    hover(point) {
      pointer.hovered = pointer.portAt(point);
      return false;
    },

    claim({ point }) {
      const relation = pointer.portAt(point);
      if (!relation) return null;
      const release = (): void => pointer.release(relation, stage.hovered);
      return {
        move({ point, thing }) {
          pointer.pulled = { relation, at: point };
          stage.hovered = thing;
        },
        release,
        click: release,
      };
    },

    click({ point, thing }, pick) {
      if (conversation.pinning || !pointer.click(point, thing)) pick(thing?.id ?? null);
    },
  };
}

import { underCeiling } from "../mod/policies";
import * as icons from "../parts/icons";
import { fileName } from "../parts/words";
import type { Presenter } from "../state/presenter";
import type { Runtime } from "./runtime.svelte";

export function runtimePresenter(runtime: Runtime): Presenter {
  const { app, review, tree } = runtime;

  return {
    approvesStale: false,
    keepsOrder: true,
    undrawn: "Look at the diff to approve it.",
    facts: [],
    get pictured() {
      return (review.comparison?.views.length ?? 0) > 0;
    },
    get inUse() {
      return tree.camera.inUse;
    },
    get loading() {
      return !runtime.targets.value;
    },
    get hasSelection() {
      return tree.selected !== null;
    },
    get access() {
      const policy = underCeiling(app.state.value?.policy ?? "review", runtime.info.ceiling);
      const { label = policy, meaning = "" } =
        runtime.wording.ceilings[policy === "transactions" ? "review" : policy] ?? {};
      return { label: `Policy: ${label}`, meaning };
    },

    clearSelection: () => tree.select(null),
    introduce: () => review.setMode("source"),
    depicts: () => false,
    // A module has its whole path. A handler or an expression has only a name that is made up for it.
    isFile: (path) => fileName(path) !== path,
    showChange: ({ marks }) => tree.reveal(marks.map(({ thing }) => thing)),
    labelOf: (thing) => thing,
    anchorOfSelection: () => null,
    wayTo: () => null,

    showAnchor(anchor) {
      if (anchor.kind === "line") review.showSource(anchor);
    },

    spotlight(view, things) {
      runtime.choose(view);
      tree.spotlit = things;
      tree.reveal(things);
    },

    choices(finder, hasQuery) {
      const targets = (runtime.targets.value ?? []).map(({ id, name }) => ({
        label: name,
        detail: id,
        icon: icons.Cpu,
        run: () => runtime.choose(id),
      }));
      const types = [...tree.things.values()].map(({ id, label }) => ({
        label,
        detail: id,
        icon: icons.Network,
        run: () => tree.visit(id),
      }));
      if (finder === "everything") return hasQuery ? [...types, ...targets] : [];
      return finder === "views" ? targets : types;
    },
  };
}

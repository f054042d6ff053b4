import type { Choice } from "../commands/choices";
import { fileName } from "../parts/words";
import { viewsOf } from "../review/changes";
import type { Presenter } from "../state/presenter";
import { thingChoices, viewChoices } from "./choices";
import type { Mod } from "./mod.svelte";
import { POLICIES, underCeiling } from "./policies";

const NO_GAME = "Not found, so its art and text are stood in for.";
const WHERE_TO_NAME_IT = " Give its folder under “Game, folders and agents”.";

export function modPresenter(mod: Mod): Presenter {
  const { app, stage, review, views, areas } = mod;
  return {
    approvesStale: false,
    keepsOrder: false,
    findings: stage.findings,
    get inUse() {
      return stage.inUse || areas.some(({ inUse }) => inUse);
    },
    get loading() {
      return views.loading || stage.scenes.loading || mod.isBusy;
    },
    get pictured() {
      if (app.state.value?.adapter.state === "missing") return false;
      return review.views.length > 0 || !review.comparison?.files.length;
    },
    get undrawn() {
      const elsewhere = review.mode !== "source" && !review.views.includes(stage.view ?? "");
      return elsewhere || stage.error ? "Look at the changes or their source to approve them." : "Drawing…";
    },
    get hasSelection() {
      return stage.selection.length + stage.spotlit.length > 0 || areas.some(({ canStepOut }) => canStepOut);
    },
    get access() {
      const { label, meaning } =
        POLICIES[underCeiling(app.state.value?.policy ?? "review", mod.info.ceiling)];
      return { label: `Policy: ${label}`, meaning };
    },
    get facts(): Presenter["facts"] {
      return [
        ["Game", mod.info.game ?? NO_GAME + (app.reviewer ? "" : WHERE_TO_NAME_IT)],
        ["Layers", mod.info.layers.join(" → ")],
      ];
    },

    get fix() {
      return mod.area.fix;
    },
    get optionsPrompt() {
      return mod.area.options?.prompt;
    },

    clearSelection() {
      if (!areas.some((area) => area.stepOut?.())) stage.select([]);
    },
    introduce: (comparison) => stage.introduce(viewsOf(comparison)),
    placesOf: ({ views, files }) =>
      views.length > 0 ? views.map((view) => stage.titleOf(view)) : files.map(({ path }) => fileName(path)),
    depicts: ({ marks }) => marks.length > 0,
    spotlight: (view, things) => stage.spotlight(view, things),
    labelOf: (thing) => stage.thing(thing)?.label ?? thing,

    wayTo({ location: { symbol, pixel } }) {
      const { manner } = stage;
      if (pixel && manner.showPixel) return () => manner.showPixel?.(pixel, symbol);
      return symbol && stage.thing(symbol) ? () => stage.find(symbol) : null;
    },

    showChange({ marks }) {
      const mark = marks.find(({ view }) => view === stage.view) ?? marks[0];
      stage.camera.claim();
      if (!mark) return;
      const area = mod.areaOf(mark.view);
      if (area.showMark) area.showMark(mark, marks);
      else stage.visit(mark.view, [mark.thing], [mark.before, mark.after]);
    },

    showAnchor(anchor) {
      if (anchor.kind === "line") return review.showSource(anchor);
      review.leaveSource();
      if (anchor.kind === "thing") stage.visit(anchor.view, [anchor.thing]);
      else stage.visit(anchor.view, [], [anchor.rect]);
    },

    anchorOfSelection() {
      const { view, selected } = stage;
      const [things, rect] = [
        selected.map(({ id }) => id),
        stage.around(selected.map((thing) => thing.rect)),
      ];
      if (!view || !rect || !things[0]) return null;
      return things.length === 1
        ? { kind: "thing", view, thing: things[0] }
        : { kind: "region", view, rect, things };
    },

    choices(finder, hasQuery) {
      const things = (): Choice[] => mod.area.thingChoices?.() ?? thingChoices(mod);
      const options = (): Choice[] => mod.area.options?.choices() ?? [];
      if (finder === "things") return things();
      if (finder === "options") return options();
      return finder === "everything" && hasQuery
        ? viewChoices(mod).concat(options(), things())
        : viewChoices(mod);
    },
  };
}

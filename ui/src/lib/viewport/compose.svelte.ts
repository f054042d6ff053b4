import type { Anchor, Rect, Side } from "../backend/wire";
import type { Mod } from "../mod/mod.svelte";
import { ghostsOf } from "./marks";
import type { Layout, Picture, Pin } from "./picture";

/** Follows all that the canvas should show. The costly parts are derived apart, so a hover redoes none. */
export function composePicture(mod: Mod): () => Picture {
  const { stage, review, conversation } = mod;
  const overlay = $derived(stage.manner.overlay ?? null);
  const scenes = $derived(stage.scenes.value);
  const ghosts = $derived.by(() => {
    const [{ marks, manner }, things] = [stage, scenes?.after.scene.things ?? []];
    return marks.length === 0 ? [] : (manner.ghosts?.(marks, things) ?? ghostsOf(marks, things));
  });
  const layout: Layout = $derived.by(() => {
    if (!scenes?.before || !review.mode || review.mode === "source") return "after";
    if (review.mode === "changes") return review.flipped ? "before" : "after";
    return review.mode;
  });

  function pin(anchor: Anchor | null, comment: number | null, label: string): Pin[] {
    if (!anchor || anchor.kind === "line" || anchor.view !== stage.view) return [];
    const rect = anchor.kind === "region" ? anchor.rect : pinned(anchor.thing);
    return rect ? [{ comment, label, rect, isRegion: anchor.kind === "region" }] : [];
  }

  function pinned(thing: string): Rect | undefined {
    const box = stage.thing(thing)?.rect;
    return stage.manner.pinPlace ? stage.manner.pinPlace(thing, box) : box;
  }

  function selectedOn(side: Side): Rect[] {
    const find = (id: string): Rect | undefined =>
      (side === "after" ? stage.thing(id) : stage.things.before.get(id))?.rect;
    return overlay?.showsSelection ? [] : stage.selection.flatMap((id) => find(id) ?? []);
  }

  const pins = $derived([
    ...conversation.threads.flatMap(({ first, number }) => pin(first.anchor, first.id, String(number))),
    ...pin(conversation.anchor, null, "+"),
  ]);
  const picture = $derived({
    after: scenes?.after ?? null,
    before: scenes?.before ?? null,
    comparison: scenes?.comparison ?? null,
    loading: stage.scenes.loading || review.compared.loading || !!overlay?.loading || mod.isBusy,
    layout,
    mix: review.mix,
    marks: stage.marks,
    ghosts,
    selected: { before: selectedOn("before"), after: selectedOn("after") },
    hovered: overlay?.showsSelection ? null : (stage.hovered?.rect ?? null),
    spotlit: overlay?.showsSpotlight ? [] : stage.spotlit.flatMap((id) => stage.thing(id)?.rect ?? []),
    overlay,
    pins,
    box: stage.box,
    lift: stage.lift,
  });
  return () => picture;
}

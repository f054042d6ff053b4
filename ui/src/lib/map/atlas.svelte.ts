import { untrack } from "svelte";
import type { Point, Rect, Side, Thing, ViewKey } from "../backend/wire";
import type { Mod } from "../mod/mod.svelte";
import { preferences } from "../state/preferences.svelte";
import { centre, holds } from "../viewport/geometry";
import { closestTo, wrapped } from "../viewport/laps";
import { lookFor } from "./look";
import type { Shape } from "./shape";
import { Survey } from "./survey.svelte";
import { atLevel, type Level, levelOf } from "./things";

/** A pointer that sweeps over the world asks what lies under it no more often than this. */
const PICK_EVERY_MS = 50;

/** A map on the stage: how it is drawn, and what the person points at on it. */
export class Atlas {
  /** What a click selects. */
  level = $state<Level>("province");
  /** In the scene, on whichever lap it is. */
  pointer = $state.raw<Point | null>(null);
  side = $state<Side>("after");
  /** Null for the usual. */
  chosenOverlays = $state.raw<string[] | null>(null);

  readonly #mod: Mod;
  readonly #surveys: Record<Side, Survey>;
  #beacon = $state.raw<{ pixel: Point; selection: string[] } | null>(null);
  #isPicking = false;
  /** Side by side, the legend would cover too much of its pane, so there it is folded at first. */
  #showsLegendInPane = $state(false);

  readonly key: ViewKey | null = $derived.by(() => this.#mod.stage.scenes.value?.after.scene.key ?? null);
  readonly overlays: string[] = $derived.by(
    () => this.chosenOverlays ?? this.key?.overlays.filter(({ isOn }) => isOn).map(({ id }) => id) ?? [],
  );
  /** The pixel under the pointer. */
  readonly pixel: Point | null = $derived.by(() => {
    const [{ pointer }, { stage }] = [this, this.#mod];
    if (!pointer || pointer.y < 0 || pointer.y >= stage.camera.bounds.height) return null;
    return { x: Math.floor(wrapped(pointer.x, stage.lap)), y: Math.floor(pointer.y) };
  });
  /** The pixel of a finding, until something else is selected. */
  readonly beacon: Point | null = $derived.by(() =>
    this.#beacon?.selection === this.#mod.stage.selection ? this.#beacon.pixel : null,
  );

  constructor(mod: Mod) {
    this.#mod = mod;
    const survey = (): Survey => new Survey((error) => mod.stage.onTileError(error));
    this.#surveys = { before: survey(), after: survey() };
    const groups = $derived(this.key ? mod.review.groups.map(({ name }) => name).join("\n") : "");
    $effect(() => {
      const { layer, overlays } = lookFor(groups.split("\n"));
      untrack(() => {
        if (layer) mod.stage.variant = layer;
        for (const overlay of overlays) this.setOverlay(overlay, true);
      });
    });
  }

  get lap(): number {
    return this.#mod.stage.lap ?? 0;
  }

  get showsLegend(): boolean {
    return this.#mod.review.mode === "sideBySide" ? this.#showsLegendInPane : preferences.legend;
  }

  toggleLegend(): void {
    if (this.#mod.review.mode === "sideBySide") this.#showsLegendInPane = !this.#showsLegendInPane;
    else preferences.legend = !preferences.legend;
  }

  setOverlay(id: string, isOn: boolean): void {
    if (this.overlays.includes(id) === isOn) return;
    this.chosenOverlays = isOn ? [...this.overlays, id] : this.overlays.filter((other) => other !== id);
  }

  /** Undefined until it arrives. */
  shape(thing: string, side: Side = "after"): Shape | null | undefined {
    const { scenes, things } = this.#mod.stage;
    const scene = scenes.value?.[side]?.scene;
    return scene?.key && things[side].has(thing) ? this.#surveys[side].shape(scene, thing) : null;
  }

  /** The things at a point, the smallest first. */
  async under(point: Point, side: Side = "after"): Promise<string[]> {
    const scene = this.#mod.stage.scenes.value?.[side]?.scene;
    return scene?.key ? this.#surveys[side].pick(scene, point) : [];
  }

  /** Which of the things at a point a click means. In a review that is first what changed, and then its parts. */
  meant(things: string[], side: Side): Thing | null {
    const { stage, editing, conversation } = this.#mod;
    const isExact =
      this.level !== "province" || conversation.pinning || stage.selection.some((id) => things.includes(id));
    const isChanged = (id: string): boolean =>
      levelOf(id) !== "region" && stage.marks.some((mark) => mark.thing === id && !mark.carried);
    const id = editing.wanted
      ? atLevel(things, editing.wanted)
      : ((isExact ? null : things.find(isChanged)) ?? atLevel(things, this.level) ?? things[0]);
    return stage.things[side].get(id ?? "") ?? null;
  }

  /** Null when the pointer has left, or is busy panning. */
  point(pointer: Point | null, side: Side = "after"): void {
    [this.pointer, this.side] = [pointer, side];
    void this.#followPointer();
  }

  /** Those of the present level whose middle lies in `box`. */
  thingsIn(box: Rect): string[] {
    const isIn = ({ rect }: Thing): boolean => holds(box, closestTo(centre(box).x, centre(rect), this.lap));
    return this.peers(this.level)
      .filter(isIn)
      .map(({ id }) => id);
  }

  peers(level: Level): Thing[] {
    const things = this.#mod.stage.scenes.value?.after.scene.things ?? [];
    return things.filter(({ id, covered }) => !covered && levelOf(id) === level);
  }

  /** Flies to a finding's pixel, and selects what it is about. */
  showPixel([x, y]: [number, number], symbol: string | undefined): void {
    const { stage, review } = this.#mod;
    review.leaveSource();
    stage.selection = symbol && stage.thing(symbol) ? [symbol] : [];
    this.#beacon = { pixel: { x, y }, selection: stage.selection };
    stage.lookAt({ x, y, width: 1, height: 1 });
  }

  async #followPointer(): Promise<void> {
    const [{ pointer, side }, { stage }] = [this, this.#mod];
    const scene = stage.scenes.value?.[side]?.scene;
    const known = pointer && scene?.key ? this.#surveys[side].recall(scene, pointer) : [];
    if (known) stage.hovered = this.meant(known, side);
    if (known || !pointer || this.#isPicking) return;
    this.#isPicking = true;
    const rested = new Promise((resolve) => setTimeout(resolve, PICK_EVERY_MS));
    const things = await this.under(pointer, side);
    if (this.pointer && stage.lap) stage.hovered = this.meant(things, side);
    await rested;
    this.#isPicking = false;
    if (this.pointer !== pointer) await this.#followPointer();
  }
}

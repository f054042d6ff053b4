import { devicePixelRatio } from "svelte/reactivity/window";
import type { Point, Run } from "../../backend/wire";
import type { Mod } from "../../mod/mod.svelte";
import { Resource } from "../../state/resource.svelte";
import { differenceOf } from "../canvas/difference";
import type { Patch } from "../../viewport/pixels";
import type { Preview } from "../preview.svelte";
import type { ElementState } from "../wire";

/** The player's pointer: what it rests on, and how that looks for it. */
export class Pointer {
  /** In the scene. */
  at = $state.raw<Point | null>(null);

  readonly #mod: Mod;
  readonly #preview: Preview;

  readonly #isLive: boolean = $derived.by(() => {
    const { gui } = this.#mod;
    return gui.play.isOn && gui.isInSight && !!this.#preview.state?.isOpen;
  });
  /** With the pointer away, the keyboard's choice stands in for it. */
  readonly target: ElementState | undefined = $derived.by(() => {
    if (!this.#isLive) return undefined;
    const { elements, selected } = this.#preview;
    if (this.at) return elements.after.target(this.at);
    return selected && this.#mod.gui.play.isWithinReach(selected) ? selected : undefined;
  });
  readonly tooltip: Run[] = $derived.by(() => {
    const runs =
      this.#isLive && this.at ? this.#preview.elements.after.tooltip(this.at) : this.target?.tooltip;
    return runs?.some(({ text }) => text.trim()) ? runs : [];
  });

  readonly #hovered = new Resource({
    question: () => {
      const [{ target }, { stage }] = [this, this.#mod];
      if (target?.kind !== "button" || !target.isEnabled || !stage.scenes.current) return null;
      const scale = stage.zoom * (devicePixelRatio.current ?? 1);
      return { id: target.id, scene: stage.scenes.value?.after.scene.handle, scale };
    },
    fetch: async ({ id, scale }) => {
      const shown = this.#mod.stage.scenes.value?.after;
      const elementStates = { ...shown?.window?.scenario.elementStates, [id]: "hover" as const };
      return shown ? differenceOf(this.#mod, shown, { elementStates }, scale) : null;
    },
  });

  constructor(mod: Mod, preview: Preview) {
    [this.#mod, this.#preview] = [mod, preview];
    $effect(() => {
      const patch = this.highlight;
      return () => patch?.image.close();
    });
  }

  get cursor(): string | null {
    const { target } = this;
    if (!target) return null;
    return target.clicks.length > 0 && target.isEnabled ? "pointer" : "default";
  }

  get highlight(): Patch | null {
    return this.#hovered.value;
  }
}

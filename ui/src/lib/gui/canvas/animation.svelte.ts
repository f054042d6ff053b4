/**
 * Plays a window's animated sprites over its still tiles. One round is recorded, as patches of what
 * differs from the still, and then repeated without asking the program for anything.
 */
import { prefersReducedMotion } from "svelte/motion";
import { devicePixelRatio } from "svelte/reactivity/window";
import type { Mod } from "../../mod/mod.svelte";
import { overlaps } from "../../viewport/geometry";
import type { Shown } from "../../viewport/picture";
import type { Patch } from "../../viewport/pixels";
import type { Preview } from "../preview.svelte";
import { differenceOf } from "./difference";
import { Recording } from "./recording";

const FASTEST_RATE = 30;
/** Scrolling and zooming come in bursts, and no recording is worth beginning within one. */
const REST_MS = 250;

export class Animation {
  frame = $state.raw<Patch | null>(null);
  /** The person's own choice, which overrules the system's. */
  #wish = $state<boolean | null>(null);
  #isPageSeen = $state(!document.hidden);

  readonly #mod: Mod;

  constructor(mod: Mod, preview: Preview) {
    this.#mod = mod;
    const scale = $derived(mod.stage.zoom * (devicePixelRatio.current ?? 1));
    const shown = $derived.by(() => {
      const { stage, review, gui } = mod;
      const isWhole = !review.mode || (review.mode === "changes" && !review.flipped);
      const runs = this.isOn && this.#isPageSeen && gui.isInSight && isWhole && !stage.lift;
      return runs && preview.state?.frameRate && stage.scenes.current ? stage.scenes.value?.after : undefined;
    });
    $effect(() => {
      if (!shown) return;
      const [own, at, stop] = [shown, scale, new AbortController()];
      const timer = setTimeout(() => void this.#run(own, at, stop.signal), REST_MS);
      return () => {
        clearTimeout(timer);
        stop.abort();
        this.frame = null;
      };
    });
    $effect(() => {
      const notice = (): void => void (this.#isPageSeen = !document.hidden);
      document.addEventListener("visibilitychange", notice);
      return () => document.removeEventListener("visibilitychange", notice);
    });
  }

  get isOn(): boolean {
    return this.#wish ?? !prefersReducedMotion.current;
  }

  toggle(): void {
    this.#wish = !this.isOn;
  }

  async #run(shown: Shown, scale: number, signal: AbortSignal): Promise<void> {
    const rate = Math.min(shown.window?.frameRate ?? 1, FASTEST_RATE);
    const recording = new Recording(rate);
    const { frames } = recording;
    try {
      for (let index = 1; !signal.aborted && recording.end !== "stops"; index++) {
        const due = new Promise((resolve) => setTimeout(resolve, 1000 / rate));
        const animationTimeSeconds = (shown.window?.scenario.animationTimeSeconds ?? 0) + index / rate;
        if (!recording.end)
          recording.add(await differenceOf(this.#mod, shown, { animationTimeSeconds }, scale));
        const frame = frames[index % frames.length] ?? null;
        await due;
        while (frame && !signal.aborted && !this.#isInView(frame)) await this.#cameraMoved(signal);
        if (!signal.aborted) this.frame = frame;
      }
      if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
    } catch (error) {
      // The still stays, and the stage tells of whatever is wrong with the window.
      if (!signal.aborted) this.frame = null;
      console.warn(error);
    }
    recording.close();
  }

  #isInView({ rect }: Patch): boolean {
    return overlaps(rect, this.#mod.stage.camera.visible());
  }

  #cameraMoved(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        unsubscribe();
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const unsubscribe = this.#mod.stage.camera.subscribe(wake);
      signal.addEventListener("abort", wake);
    });
  }
}

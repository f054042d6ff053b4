<script lang="ts">
  import { untrack } from "svelte";
  import { prefersReducedMotion } from "svelte/motion";
  import { preferences } from "../state/preferences.svelte";
  import { useMod } from "../mod/mod.svelte";
  import CanvasHost from "./CanvasHost.svelte";
  import CanvasTools from "./CanvasTools.svelte";
  import CompareControls from "./CompareControls.svelte";
  import { composePicture } from "./compose.svelte";
  import { Gestures } from "./gestures";
  import Minimap from "./Minimap.svelte";
  import type { Picture } from "./picture";
  import { Surface } from "./surface";
  import type { Tile } from "./tile-layer";

  const KEYS_HINT = "Arrow keys select, and with Shift they pan.";

  const mod = useMod();
  const { stage, review, conversation } = mod;
  const picture = composePicture(mod);
  const scenes = $derived(stage.scenes.value);

  const cursor = $derived.by(() => {
    if (conversation.pinning) return "crosshair";
    if (stage.lift?.state === "held") return "grabbing";
    return mod.area.cursor ?? (stage.hovered ? "default" : null);
  });

  let host: HTMLElement = $state.raw()!;
  let canvas: HTMLCanvasElement;
  let gestures: Gestures;
  let isSplit = false;
  /** The latest picture that was on the canvas whole and sharp. */
  let drawn = $state.raw<Picture>();
  let surface = $state.raw<Surface>();
  let backdrop = $state.raw<Tile<ImageBitmap> | null>(null);

  $effect(() => {
    const created = new Surface(host, canvas, stage.camera, {
      onFrame,
      onError: (error) => stage.onTileError(error),
    });
    surface = created;
    gestures = new Gestures(mod, host, picture);
    return () => created.destroy();
  });

  $effect(() => {
    const next = picture();
    if (!surface) return;
    untrack(() => {
      const wasVisible = stage.camera.visible(stage.camera.target);
      surface?.show(next);
      if ((next.layout === "sideBySide") !== isSplit) stage.adaptToPane(wasVisible);
      isSplit = next.layout === "sideBySide";
    });
  });

  $effect(() => void (stage.camera.animated = !prefersReducedMotion.current));

  $effect(() => {
    const { comparison, after } = drawn ?? {};
    if (!comparison || !after || review.mode === "source" || !review.compared.current) return;
    if (review.views.includes(after.view) || comparison.files.length === 0)
      untrack(() => review.markDrawn(comparison));
  });

  function onFrame(shown: Picture, settled: boolean): void {
    stage.sized = stage.camera.size.width > 0;
    stage.zoom = stage.camera.pose.zoom;
    backdrop = surface?.backdrop ?? null;
    if (!settled) return;
    drawn = shown;
    if (shown.lift?.state === "written") stage.lift = null;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === " ") gestures.spaceHeld = true;
    else if (event.key === "Escape" && gestures.cancel()) event.preventDefault();
    else if (!mod.area.takeKey?.(event)) gestures.arrow(event);
  }
</script>

<div class="layer frame on-canvas">
  <CanvasHost
    bind:host
    label="{stage.summary?.title ?? 'Canvas'}. {mod.area.keysHint ?? KEYS_HINT}"
    {cursor}
    onpointerdown={(event) => gestures.down(event)}
    onpointermove={(event) => gestures.move(event)}
    onpointerup={(event) => gestures.up(event)}
    onpointercancel={() => gestures.cancel()}
    onpointerleave={() => gestures.leave()}
    ondblclick={(event) => gestures.doubleClick(event)}
    onwheel={(event) => gestures.wheel(event)}
    oncontextmenu={(event) => event.preventDefault()}
    {onkeydown}
    onkeyup={(event) => event.key === " " && (gestures.spaceHeld = false)}
    onblur={() => (gestures.spaceHeld = false)}
  >
    <canvas bind:this={canvas}></canvas>
  </CanvasHost>
  <p class="visually-hidden" aria-live="polite">{stage.selected[0]?.label}</p>
  {#if scenes}
    <CompareControls layout={picture().layout} />
    <mod.area.Controls />
    <CanvasTools zoom={stage.zoom}>
      {#if preferences.minimap && backdrop && stage.zoom > (stage.manner.minimapAbove ?? 0)}<Minimap
          {backdrop}
        />{/if}
    </CanvasTools>
  {/if}
</div>

<style>
  .frame {
    overflow: hidden;
  }
</style>

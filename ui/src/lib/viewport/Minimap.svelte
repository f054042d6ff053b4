<script lang="ts">
  import { KINDS } from "../review/kinds";
  import { useMod } from "../mod/mod.svelte";
  import { centre, encloses, grown, holds, intersection } from "./geometry";
  import { lapStarts, wrapped } from "./laps";
  import type { Tile } from "./tile-layer";

  /** In CSS pixels. */
  const LARGEST = { width: 220, height: 120 };
  /** What it takes of the canvas's corner beyond its picture: padding, margins and the zoom buttons. */
  const SURROUND = { width: 22, height: 62 };

  const { backdrop }: { backdrop: Tile<ImageBitmap> } = $props();
  const { stage } = useMod();
  const { camera } = stage;

  let canvas: HTMLCanvasElement;
  let visible = $state.raw(camera.visible());
  const area = $derived(backdrop.rect);
  const scale = $derived(Math.min(LARGEST.width / area.width, LARGEST.height / area.height));
  /** Across a map's seam, the view has a part at each end. */
  const lenses = $derived(
    lapStarts(visible, stage.lap).flatMap((x) => intersection({ ...visible, x: visible.x - x }, area) ?? []),
  );
  const needless = $derived(
    encloses(grown(stage.lap ? { ...visible, x: area.x } : visible, 4 / scale), area),
  );

  const changed = $derived(
    (stage.manner.framedMarks?.(stage.marks) ?? stage.marks).flatMap(
      ({ before, after }) => after ?? before ?? [],
    ),
  );
  const coversChange = $derived.by(() => {
    const zoom = camera.size.width / visible.width;
    const width = (area.width * scale + SURROUND.width) / zoom;
    const height = (area.height * scale + SURROUND.height) / zoom;
    const corner = {
      x: visible.x + visible.width - width,
      y: visible.y + visible.height - height,
      width,
      height,
    };
    return changed.some((rect) => holds(corner, camera.closest(centre(rect))));
  });

  $effect(() => camera.subscribe(() => (visible = camera.visible())));

  $effect(() => {
    const { marks, lap } = stage;
    const pixels = scale * devicePixelRatio;
    const context = canvas.getContext("2d");
    // A bitmap that has been replaced is closed, and has no size.
    if (!context || backdrop.image.width === 0) return;
    canvas.width = Math.max(1, Math.round(area.width * pixels));
    canvas.height = Math.max(1, Math.round(area.height * pixels));
    context.imageSmoothingQuality = "high";
    context.drawImage(backdrop.image, 0, 0, canvas.width, canvas.height);
    // Shrunk this far, a tree is mostly ground. A second coat brings out the rest.
    context.globalCompositeOperation = "screen";
    if (!stage.manner.isDense) context.drawImage(canvas, 0, 0);
    context.globalCompositeOperation = "source-over";
    const dot = 3 * devicePixelRatio;
    for (const { kinds, before, after, carried } of marks) {
      const { x, y } = centre(after ?? before ?? area);
      context.globalAlpha = carried ? 0.4 : 1;
      context.fillStyle = KINDS[kinds[0]].color;
      context.fillRect(
        (wrapped(x, lap) - area.x) * pixels - dot / 2,
        (y - area.y) * pixels - dot / 2,
        dot,
        dot,
      );
    }
  });

  function steer(event: PointerEvent): void {
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    const { left, top } = canvas.getBoundingClientRect();
    const point = { x: area.x + (event.clientX - left) / scale, y: area.y + (event.clientY - top) / scale };
    camera.lookAt(point);
  }
</script>

<div class={["minimap floating", { needless, faint: coversChange }]} data-testid="minimap" aria-hidden="true">
  <canvas
    bind:this={canvas}
    style:width="{area.width * scale}px"
    style:height="{area.height * scale}px"
    onpointerdown={steer}
    onpointermove={steer}
  ></canvas>
  {#each lenses as lens, index (index)}
    <div
      class={["lens", { rimmed: stage.lap }]}
      style:transform="translate({(lens.x - area.x) * scale}px, {(lens.y - area.y) * scale}px)"
      style:width="{lens.width * scale}px"
      style:height="{lens.height * scale}px"
    ></div>
  {/each}
</div>

<style>
  .minimap {
    position: relative;
    padding: var(--s1);
    contain: layout paint;
    transition: opacity 120ms;
  }

  .faint:not(:hover) {
    opacity: 0.15;
  }

  @media (height < 640px) {
    .minimap {
      visibility: hidden;
    }
  }

  .needless {
    visibility: hidden;
  }

  canvas {
    display: block;
    border-radius: 4px;
    cursor: pointer;
    touch-action: none;
  }

  .lens {
    position: absolute;
    top: var(--s1);
    left: var(--s1);
    border: 1px solid var(--accent-text);
    border-radius: 2px;
    background: var(--accent-wash);
    pointer-events: none;
  }

  /* On a map it lies over every colour, and from close by it is only a dot. */
  .rimmed {
    border-color: #fff;
    box-shadow: 0 0 0 1px var(--ground);
    min-width: 4px;
    min-height: 4px;
    background: none;
  }
</style>

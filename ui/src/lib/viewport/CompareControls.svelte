<script lang="ts">
  import type { Change } from "../backend/wire";
  import CommandButton from "../commands/CommandButton.svelte";
  import { ChevronsLeftRight } from "../parts/icons";
  import { counted } from "../parts/words";
  import { ticked } from "../review/changes";
  import KindIcon from "../review/KindIcon.svelte";
  import { KIND_ORDER, KINDS } from "../review/kinds";
  import { useMod } from "../mod/mod.svelte";
  import { clamp } from "./geometry";
  import type { Layout } from "./picture";

  const { layout }: { layout: Layout } = $props();
  const { review, stage, conversation } = useMod();

  let width = $state(1);
  const comparison = $derived(stage.scenes.value?.comparison);
  const changes = $derived(
    comparison ? ticked(comparison).filter(({ marks }) => marks.some(({ view }) => view === stage.view)) : [],
  );
  /** A view may show one state at a time, and a change may lie in another. */
  const elsewhere = $derived.by(() => {
    const marked = new Set(stage.marks.map(({ thing }) => thing));
    return stage.manner.placeMarks
      ? changes.filter(({ marks }) => !marks.some(({ thing }) => marked.has(thing)))
      : [];
  });
  const undrawn = $derived(comparison ? ticked(comparison).filter(({ marks }) => marks.length === 0) : []);
  const legend = $derived(
    KIND_ORDER.map((kind) => ({
      kind,
      count: changes.filter((change) => change.kind === kind && !elsewhere.includes(change)).length,
    })).filter(({ count }) => count > 0),
  );
  const carried = $derived.by(() => {
    if (stage.manner.carried) return stage.manner.carried(changes);
    const count = stage.marks.filter((mark) => mark.carried).length;
    return count > 0 ? { label: `${count} carried along`, isHatched: false } : null;
  });

  function showSource(change: Change | undefined): void {
    review.setMode("source");
    if (change) review.goTo(change);
  }

  function slide(event: PointerEvent & { currentTarget: HTMLElement }): void {
    const handle = event.currentTarget;
    if (event.type === "pointerdown") handle.setPointerCapture(event.pointerId);
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const left = handle.parentElement?.getBoundingClientRect().left ?? 0;
    review.mix = clamp((event.clientX - left) / width, 0, 1);
  }

  function nudge(event: KeyboardEvent): void {
    const by = { ArrowLeft: -0.05, ArrowRight: 0.05, Home: -1, End: 1 }[event.key];
    if (by) review.mix = clamp(review.mix + by, 0, 1);
  }
</script>

{#if review.comparison}
  <div class="controls" bind:clientWidth={width}>
    {#if layout === "swipe" || layout === "sideBySide"}
      <span class="side floating">Before</span>
      <span class="side floating right">After</span>
    {:else if layout === "before"}
      <span class="side floating">Before</span>
    {/if}

    {#if layout === "sideBySide"}
      <div class="seam"></div>
    {:else if layout === "swipe"}
      <div
        class="divider"
        role="slider"
        tabindex="0"
        aria-label="Divider between before and after"
        aria-valuenow={Math.round(review.mix * 100)}
        style:transform="translateX({Math.round(review.mix * width)}px)"
        onpointerdown={slide}
        onpointermove={slide}
        onkeydown={nudge}
      >
        <span class="grip"><ChevronsLeftRight /></span>
      </div>
    {/if}

    {#if conversation.pinning}
      <p class="banner floating" role="status">
        Click something or drag a region to pin a comment. Esc cancels.
      </p>
    {:else if layout === "onion"}
      <label class="banner floating inline">
        Before
        <input
          type="range"
          aria-label="Blend from before to after"
          step="5"
          bind:value={() => Math.round(100 - review.mix * 100), (value) => (review.mix = 1 - value / 100)}
        />
        After
      </label>
    {:else if layout === "after" && changes.length > 0}
      <ul class="side floating legend" aria-label="Marked in this view">
        {#each legend as { kind, count } (kind)}
          <li><KindIcon {kind} decorative />{count} {KINDS[kind].label.toLowerCase()}</li>
        {/each}
        {#if carried}
          <li class="muted">
            <span class={["carried", { hatched: carried.isHatched }]}></span>
            {carried.label}
          </li>
        {/if}
        {#if elsewhere[0]}
          <li>
            <button class="link elsewhere" onclick={() => elsewhere[0] && review.goTo(elsewhere[0])}>
              {counted(elsewhere.length, "change")} in other states
            </button>
          </li>
        {/if}
        {#if undrawn[0]}
          <li>
            <button class="link elsewhere" onclick={() => showSource(undrawn[0])}>
              {undrawn.length.toLocaleString("en")} more in the source
            </button>
          </li>
        {/if}
      </ul>
    {/if}

    <div class="tools floating">
      <CommandButton id="previousChange" />
      <CommandButton id="nextChange" />
      <CommandButton id="flip" pressed={review.flipped} />
      {#if review.proposal}<CommandButton id="pin" pressed={conversation.pinning} />{/if}
    </div>
  </div>
{/if}

<style>
  .controls {
    position: absolute;
    inset: 0;
    pointer-events: none;
  }

  .controls > * {
    position: absolute;
  }

  .side,
  .banner {
    top: var(--s3);
    padding: var(--s1) 10px;
    font-size: var(--small);
    font-weight: 500;
    white-space: nowrap;
  }

  .side {
    left: var(--s3);
  }

  .right {
    right: var(--s3);
    left: auto;
  }

  .banner {
    left: 50%;
    transform: translateX(-50%);
    pointer-events: auto;
  }

  .legend,
  .legend li {
    display: flex;
    align-items: center;
    gap: var(--s3);
  }

  .legend li {
    gap: 6px;
  }

  .elsewhere {
    pointer-events: auto;
  }

  .carried {
    width: 12px;
    height: 12px;
    border: 1px solid var(--moved);
    border-radius: 3px;
  }

  .hatched {
    background: repeating-linear-gradient(-45deg, var(--moved) 0 1px, transparent 1px 4px);
  }

  .seam {
    inset: 0 auto 0 calc(50% - 4px);
    width: 8px;
    border-inline: 1px solid var(--line-strong);
    background: var(--panel);
  }

  .divider {
    inset: 0 auto 0 -8px;
    width: 16px;
    background: linear-gradient(#fff, #fff) center / 2px 100% no-repeat;
    cursor: ew-resize;
    outline: none;
    pointer-events: auto;
    touch-action: none;
  }

  .grip {
    position: absolute;
    top: calc(50% - 14px);
    left: -6px;
    display: grid;
    place-items: center;
    width: 28px;
    height: 28px;
    border-radius: 50%;
    background: #fff;
    color: var(--ground);
  }

  .divider:focus-visible .grip {
    outline: 3px solid var(--accent-text);
  }

  .tools {
    bottom: var(--s3);
    left: var(--s3);
    display: flex;
    padding: 2px;
    pointer-events: auto;
  }
</style>

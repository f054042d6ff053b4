<script lang="ts">
  import { useMod } from "./mod.svelte";

  const workspace = useMod();
  const { stage, review } = workspace;
  const { variantName = "Variant", Tools } = $derived(workspace.area);
  const scene = $derived(stage.scenes.value?.after.scene);
  const variants = $derived(scene?.variants ?? []);
  const choices = $derived(new Set([...review.views, ...(stage.view ? [stage.view] : [])]));
</script>

<h1 class={["truncate", { "visually-hidden": choices.size > 1 }]}>
  {workspace.cover?.title ?? (stage.view ? stage.titleOf(stage.view) : workspace.info.name)}
</h1>
{#if choices.size > 1}
  <select
    class="field"
    aria-label="Changed view"
    bind:value={() => stage.view ?? "", (view) => stage.introduce([view])}
  >
    {#each choices as view (view)}<option value={view}>{stage.titleOf(view)}</option>{/each}
  </select>
{/if}
{#if scene && !workspace.cover && review.mode !== "source"}
  <div class={["inline options", { spare: review.target }]}>
    {#if variantName && variants.length > 1}
      <select
        class="field small"
        aria-label={variantName}
        bind:value={() => stage.variant ?? variants[0]?.id ?? "", (id) => (stage.variant = id)}
      >
        {#each variants as { id, label } (id)}<option value={id}>{label}</option>{/each}
      </select>
    {/if}
    <Tools />
  </div>
{/if}

<style>
  h1 {
    margin-right: var(--s2);
  }

  select {
    width: auto;
    min-width: 60px;
    max-width: 220px;
  }

  .options {
    gap: var(--s1);
  }

  /* In a narrow review, the views need the room. */
  @container (width < 540px) {
    .spare {
      display: none;
    }
  }
</style>

<script lang="ts">
  import CommandButton from "../commands/CommandButton.svelte";
  import type { Mode } from "../review/review.svelte";
  import { useWorkspace } from "../state/workspace.svelte";

  const MODES: [Mode, string][] = [
    ["changes", "Changes"],
    ["swipe", "Swipe"],
    ["onion", "Onion"],
    ["sideBySide", "Side by side"],
    ["source", "Source"],
  ];

  const workspace = useWorkspace();
  const { stage, review } = workspace;
  const variants = $derived(stage.scenes.value?.after.scene.variants ?? []);
  const titleOf = (view: string): string => stage.views.find(({ id }) => id === view)?.title ?? view;
  const choices = $derived(new Set([...review.views, ...(stage.view ? [stage.view] : [])]));
</script>

<header class="inline">
  <CommandButton id="sidebar" />
  <h1 class={["truncate", { "visually-hidden": choices.size > 1 }]}>
    {stage.view ? titleOf(stage.view) : workspace.info.name}
  </h1>
  {#if choices.size > 1}
    <select
      class="field"
      aria-label="Changed view"
      bind:value={() => stage.view ?? "", (view) => stage.introduce([view])}
    >
      {#each choices as view (view)}<option value={view}>{titleOf(view)}</option>{/each}
    </select>
  {/if}
  {#if variants.length > 1}
    <select
      class="field small"
      aria-label="Variant"
      bind:value={() => stage.variant ?? variants[0]?.id ?? "", (id) => (stage.variant = id)}
    >
      {#each variants as { id, label } (id)}<option value={id}>{label}</option>{/each}
    </select>
  {/if}
  <span class="grow"></span>
  {#if review.target}
    <div class="segments" role="group" aria-label="How to compare">
      {#each MODES as [id, label] (id)}
        <CommandButton {id} look="compact" pressed={review.mode === id}>{label}</CommandButton>
      {/each}
    </div>
  {:else}
    <CommandButton id="undo" />
    <CommandButton id="redo" />
    <CommandButton id="compareCommit" />
  {/if}
  <CommandButton id="find" />
</header>

<style>
  header {
    flex: none;
    gap: var(--s1);
    height: var(--bar);
    padding: 0 var(--s2);
    border-bottom: 1px solid var(--line);
    background: var(--panel);
  }

  h1 {
    margin-right: var(--s2);
  }

  select {
    width: auto;
    min-width: 60px;
    max-width: 220px;
  }
</style>

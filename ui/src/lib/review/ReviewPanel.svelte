<script lang="ts">
  import Inspector from "../inspector/Inspector.svelte";
  import Empty from "../parts/Empty.svelte";
  import { Crosshair } from "../parts/icons";
  import { useWorkspace } from "../state/workspace.svelte";
  import ChangeList from "./ChangeList.svelte";
  import Comments from "./Comments.svelte";
  import DecisionBar from "./DecisionBar.svelte";
  import type { Tab, Target } from "./review.svelte";
  import ReviewHeader from "./ReviewHeader.svelte";

  const { target }: { target: Target } = $props();
  const { review, stage } = useWorkspace();
</script>

{#snippet tab(id: Tab, label: string, count?: number)}
  <button aria-pressed={review.tab === id} onclick={() => (review.tab = id)}>
    {label}
    {#if count}<span class="tag">{count}</span>{/if}
  </button>
{/snippet}

<ReviewHeader {target} />
<div class="tabs" role="group" aria-label="Panel">
  {@render tab("changes", "Changes", review.comparison?.changes.length)}
  {#if target.kind === "proposal"}{@render tab(
      "comments",
      "Comments",
      review.detail.value?.comments.length,
    )}{/if}
  {@render tab("inspector", "Inspector")}
</div>
{#if review.tab === "comments"}
  <Comments />
{:else if review.tab === "changes"}
  <ChangeList />
{:else if stage.selected.length > 0}
  <Inspector />
{:else}
  <Empty icon={Crosshair} title="Nothing is selected">
    Click something on the canvas to read it as proposed.
  </Empty>
{/if}
<DecisionBar {target} />

<style>
  .tabs {
    padding: 0 var(--s2);
    border-bottom: 1px solid var(--line);
  }
</style>

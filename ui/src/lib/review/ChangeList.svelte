<script lang="ts">
  import type { Finding } from "../backend/wire";
  import Callout from "../parts/Callout.svelte";
  import Empty from "../parts/Empty.svelte";
  import { bySeverity } from "../parts/findings";
  import FindingRow from "../parts/FindingRow.svelte";
  import { Diff } from "../parts/icons";
  import Paged from "../parts/Paged.svelte";
  import { useWorkspace } from "../state/workspace.svelte";
  import ChangeGroup from "./ChangeGroup.svelte";

  /** A longer list shows only the start of each group, so that every group is in sight. */
  const SHORT_LIST = 24;
  const ROWS_IN_SIGHT = 12;
  const OUTLINE_FROM = 2;

  const { review, tour } = useWorkspace();
  const { comparison } = $derived(review);
  const leftOut = $derived(new Set(comparison?.leftOut));
  const isLong = $derived((comparison?.changes.length ?? 0) > SHORT_LIST);
  const share = $derived(Math.max(3, Math.floor(ROWS_IN_SIGHT / review.groups.length)));
  const error = $derived(review.detail.error ?? review.compared.error);
  const isMinor = ({ severity }: Finding): boolean => severity === "info";
  const added = $derived(tour.wanted(comparison?.addedFindings ?? []));
  let list: HTMLElement;
</script>

{#snippet findings(title: string, items: Finding[], fixed: boolean)}
  {#if items.length > 0}
    <section aria-label={title}>
      <h3 class="row small">{title} <span class="muted">{items.length}</span></h3>
      <Paged {items} first={isLong ? 1 : 3}>
        {#snippet row(finding)}<FindingRow {finding} {fixed} />{/snippet}
      </Paged>
    </section>
  {/if}
{/snippet}

{#if review.groups.length > OUTLINE_FROM}
  <div class="outline" role="group" aria-label="Go to a group">
    {#each review.groups as { name, changes }, index (name)}
      <button class="tag" onclick={() => list.querySelectorAll(".group")[index]?.scrollIntoView()}>
        {name} <strong>{changes.length}</strong>
      </button>
    {/each}
  </div>
{/if}
<div class="scroll list" bind:this={list}>
  {#if comparison}
    {@render findings("New findings", bySeverity(added.filter((finding) => !isMinor(finding))), false)}
    {#each review.groups as group (group.name)}
      <ChangeGroup {group} {leftOut} first={isLong ? share : SHORT_LIST} />
    {:else}
      <Empty icon={Diff} title="No changes to list">
        {comparison.files.length > 0
          ? "The source view shows how the files differ."
          : (comparison.obstacle ?? "Both sides are the same.")}
      </Empty>
    {/each}
    {@render findings("Minor new findings", added.filter(isMinor), false)}
    {@render findings("Fixed findings", tour.wanted(comparison.fixedFindings), true)}
    {#if comparison.notes.length > 0}
      <section aria-label="Notes">
        <h3 class="row small">Notes <span class="muted">{comparison.notes.length}</span></h3>
        <Paged items={comparison.notes} first={5}>
          {#snippet row(note)}<p class="row small muted prose">{note}</p>{/snippet}
        </Paged>
      </section>
    {/if}
  {:else if error && error !== review.proposal?.problem}
    <Callout tone="bad">{error}</Callout>
  {/if}
</div>

<style>
  .outline {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    gap: var(--s1);
    padding: var(--s2) var(--s4);
    border-bottom: 1px solid var(--line);
  }

  .outline button {
    padding: 1px var(--s2);
    border-radius: 10px;
  }

  .outline button:hover,
  strong {
    color: var(--text);
  }

  .list {
    padding: 0 var(--s2) var(--s3);
  }

  .list > :global(*) {
    margin-top: var(--s2);
  }

  h3 span {
    font-weight: 400;
  }
</style>

<script lang="ts">
  import Callout from "../parts/Callout.svelte";
  import Empty from "../parts/Empty.svelte";
  import { GRAVITIES } from "../parts/findings";
  import { CircleCheck, Search } from "../parts/icons";
  import Progress from "../parts/Progress.svelte";
  import { useWorkspace } from "../state/workspace.svelte";
  import FindingGroup from "./FindingGroup.svelte";

  const { presenter, tour } = useWorkspace();
  const { findings } = $derived(presenter);
</script>

{#if findings?.error}
  <Callout tone="bad">{findings.error}</Callout>
{:else if !findings?.value}
  {#if findings?.loading || presenter.loading}<Progress label="Checking" />{:else}<Empty
      icon={Search}
      title="Nothing to check"
    >
      Findings are listed for what is on show.
    </Empty>{/if}
{:else if tour.all.length === 0}
  <Empty icon={CircleCheck} title="No findings">The checks found nothing wrong in this view.</Empty>
{:else}
  {#each tour.sections as { gravity, count, groups } (gravity)}
    <section class={gravity} aria-label={GRAVITIES[gravity].title}>
      <h3 class="heading">{GRAVITIES[gravity].title} <span>{count.toLocaleString("en")}</span></h3>
      {#each groups as group (group[0]?.code)}<FindingGroup {group} />{/each}
    </section>
  {:else}
    <p class="row muted small">No finding matches. Try fewer words.</p>
  {/each}
{/if}

<style>
  section + section {
    margin-top: var(--s1);
  }

  h3 {
    padding: var(--s1) var(--s2) 2px;
  }

  h3 span {
    margin-left: var(--s1);
    font-weight: 400;
  }

  .crash {
    padding-bottom: 2px;
    border-radius: var(--radius);
    background: var(--removed-wash);
  }

  .crash h3 {
    color: var(--removed);
  }
</style>

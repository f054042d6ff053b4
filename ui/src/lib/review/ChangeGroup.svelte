<script lang="ts">
  import type { Change } from "../backend/wire";
  import Paged from "../parts/Paged.svelte";
  import { useWorkspace } from "../state/workspace.svelte";
  import ChangeRow from "./ChangeRow.svelte";
  import type { Group } from "./changes";

  const { group, leftOut, first }: { group: Group; leftOut: Set<string>; first: number } = $props();
  const { review } = useWorkspace();

  const unticked = $derived(new Set(review.divisible ? review.unticked : []));
  /** It is left out only because something that it needs is. */
  const follows = ({ id }: Change): boolean =>
    review.compared.current && leftOut.has(id) && !unticked.has(id);
  const isTicked = (change: Change): boolean => !unticked.has(change.id) && !follows(change);
  const count = $derived(group.changes.filter(isTicked).length);
  const total = $derived(group.changes.length);
</script>

<section class="group" aria-label={group.name}>
  <h3 class="row small">
    {#if review.divisible}
      <input
        type="checkbox"
        aria-label="Include all of {group.name}"
        checked={count === total}
        indeterminate={count > 0 && count < total}
        disabled={group.changes.every(follows)}
        onclick={() =>
          review.setTicked(
            group.changes,
            group.changes.some(({ id }) => unticked.has(id)),
          )}
      />
    {/if}
    {group.name}
    <span class="muted">{count === total ? total : `${count} of ${total}`}</span>
  </h3>
  <Paged
    items={group.changes}
    first={total === first + 1 ? total : first}
    reach={group.changes.findIndex(({ id }) => id === review.currentId)}
  >
    {#snippet row(change)}<ChangeRow {change} ticked={isTicked(change)} follows={follows(change)} />{/snippet}
  </Paged>
</section>

<style>
  h3 {
    position: sticky;
    top: 0;
    z-index: 1;
    border-radius: 0;
    background: var(--panel);
  }

  span {
    font-weight: 400;
  }
</style>

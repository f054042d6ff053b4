<script lang="ts" generics="Item">
  import type { Snippet } from "svelte";

  const PAGE = 300;

  interface Props {
    items: Item[];
    /** How many are shown at first. */
    first: number;
    /** An index that must be shown. */
    reach?: number;
    row: Snippet<[Item]>;
  }

  const { items, first, reach = -1, row }: Props = $props();
  let asked = $state(0);
  const limit = $derived(Math.max(first, asked, reach < first ? 0 : Math.ceil((reach + 1) / PAGE) * PAGE));
  const rest = $derived(items.length - limit);
</script>

<ul>
  {#each items.slice(0, limit) as item, index (index)}
    <li>{@render row(item)}</li>
  {/each}
</ul>
{#if rest > 0}
  <button class="row small muted more" onclick={() => (asked = limit + PAGE)}>
    {rest > PAGE ? `Show ${PAGE} more of ${rest}` : `Show ${rest} more`}
  </button>
{/if}

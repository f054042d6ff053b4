<script lang="ts">
  import { keyCaps } from "./keys";

  const { chord }: { chord: string } = $props();
</script>

<span class="keys">
  {#each keyCaps(chord) as cap (cap)}<kbd>{cap}</kbd>{/each}
</span>

<style>
  .keys {
    display: inline-flex;
    flex: none;
    gap: 2px;
  }

  kbd {
    min-width: 18px;
    padding: 0 var(--s1);
    border: 1px solid var(--line-strong);
    border-radius: 4px;
    color: var(--muted);
    font: 500 11px/16px var(--sans);
    text-align: center;
  }
</style>

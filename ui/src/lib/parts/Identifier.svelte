<script lang="ts">
  /** Text whose long identifiers wrap at their underscores, and not within a word. */
  const { text }: { text: string } = $props();
  const [first, ...rest] = $derived(text.split("_"));
</script>

{first}{#each rest as word, index (index)}_<wbr />{word}{/each}

<script lang="ts">
  import { copy } from "../state/toasts.svelte";
  import { Check, Copy } from "./icons";

  /** `shown` stands in for `text` on screen, to keep a secret out of sight. */
  const { text, shown = text }: { text: string; shown?: string } = $props();
  let copied = $state<string | null>(null);

  async function onclick(): Promise<void> {
    if (await copy(text)) copied = text;
  }
</script>

<div class="block">
  <pre class="prose grow">{shown}</pre>
  <button class="button" {onclick}>
    {#if copied === text}<Check /> Copied{:else}<Copy /> Copy{/if}
  </button>
</div>

<style>
  .block {
    display: flex;
    gap: var(--s3);
    padding: var(--s3);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--ground);
  }

  pre {
    align-self: center;
  }
</style>

<script lang="ts">
  import type { Token } from "../backend/wire";

  const { tokens }: { tokens: Token[] } = $props();
</script>

<code>
  {#each tokens as { text, syntax, marked }, index (index)}<span class={[syntax, { marked }]}>
      {text}
    </span>{/each}
</code>

<style>
  code {
    display: block;
    min-width: 0;
    min-height: 18px;
    line-height: 18px;
    overflow-wrap: anywhere;
    tab-size: 2;
    white-space: pre-wrap;
  }

  .key {
    color: var(--syntax-key);
  }

  .string {
    color: var(--syntax-string);
  }

  .number {
    color: var(--syntax-number);
  }

  .keyword {
    color: var(--syntax-keyword);
  }

  .comment,
  .punctuation {
    color: var(--syntax-comment);
  }

  .marked {
    background: var(--word, transparent);
  }
</style>

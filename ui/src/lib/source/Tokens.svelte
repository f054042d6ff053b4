<script lang="ts">
  import type { Token } from "../backend/wire";
  import { splitIndent } from "./lines";

  /** `exact` keeps the indentation as it is written, where the default narrows it to suit a panel. */
  const { tokens, exact = false }: { tokens: Token[]; exact?: boolean } = $props();
  const { depth, words } = $derived(exact ? { depth: 0, words: tokens } : splitIndent(tokens));
</script>

<code style:margin-left={depth ? `${Math.min(depth * 1.5, 15)}ch` : null}>
  {#each words as { text, syntax, marked }, index (index)}<span class={[syntax, { marked }]}>
      {text}
    </span>{/each}
</code>

<style>
  code {
    display: block;
    min-width: 0;
    min-height: 18px;
    padding-left: 2ch;
    line-height: 18px;
    text-indent: -2ch;
    overflow-wrap: anywhere;
    tab-size: 4;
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

<script lang="ts">
  import type { Snippet } from "svelte";
  import type { DiffLine } from "../backend/wire";
  import { kindOf } from "./lines";
  import Tokens from "./Tokens.svelte";

  /** `children` is the gutter. A line without one is an excerpt. */
  const { line, children }: { line: DiffLine; children?: Snippet } = $props();
  const kind = $derived(kindOf(line));
</script>

<div class="line {kind}">
  {@render children?.()}
  <span class="sign mono">{{ added: "+", removed: "−", kept: "" }[kind]}</span>
  <Tokens tokens={line.tokens} exact={!!children} />
</div>

<style>
  .line {
    display: flex;
    padding-right: var(--s2);
    line-height: 18px;
  }

  .sign {
    flex: none;
    width: 18px;
    color: var(--sign);
    text-align: center;
    -webkit-user-select: none;
    user-select: none;
  }

  .added {
    --sign: var(--added);
    --word: var(--added-word);
    background: var(--added-wash);
  }

  .removed {
    --sign: var(--removed);
    --word: var(--removed-word);
    background: var(--removed-wash);
  }
</style>

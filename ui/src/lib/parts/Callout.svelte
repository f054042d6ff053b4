<script lang="ts">
  import type { Snippet } from "svelte";
  import { CircleX, Info, TriangleAlert } from "./icons";

  const { tone = "info", children }: { tone?: "info" | "warning" | "bad"; children: Snippet } = $props();
  const Icon = $derived({ info: Info, warning: TriangleAlert, bad: CircleX }[tone]);
</script>

<div class="callout small {tone}" role={tone === "bad" ? "alert" : "status"}>
  <Icon />
  <div class="grow">{@render children()}</div>
</div>

<style>
  .callout {
    --tone: var(--accent-text);
    display: flex;
    gap: var(--s2);
    padding: var(--s2) 10px;
    border-radius: var(--radius);
    background: var(--accent-wash);
    overflow-wrap: anywhere;
  }

  .warning {
    --tone: var(--changed);
    background: var(--changed-wash);
  }

  .bad {
    --tone: var(--removed);
    background: var(--removed-wash);
  }

  .callout > :global(svg) {
    margin-top: 1px;
    color: var(--tone);
  }
</style>

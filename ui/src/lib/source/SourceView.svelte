<script lang="ts">
  import { type Snippet, untrack } from "svelte";
  import type { ChangedFile, Comparison } from "../backend/wire";
  import Callout from "../parts/Callout.svelte";
  import Empty from "../parts/Empty.svelte";
  import { ChevronDown, ChevronRight, Code, SquareArrowOutUpRight } from "../parts/icons";
  import Progress from "../parts/Progress.svelte";
  import KindIcon from "../review/KindIcon.svelte";
  import { Resource } from "../state/resource.svelte";
  import { useWorkspace } from "../state/workspace.svelte";
  import FileLines from "./FileLines.svelte";

  const OPEN_AT_FIRST = 8;

  const { comparison, binary }: { comparison: Comparison; binary?: Snippet<[Comparison, string]> } = $props();
  const workspace = useWorkspace();
  const { review } = workspace;

  const toggled = $state<Record<string, boolean>>({});
  const open = $derived(
    comparison.files
      .filter(({ path }, index) => toggled[path] ?? index < OPEN_AT_FIRST)
      .map(({ path }) => path),
  );

  const diffs = new Resource({
    question: () => ({ before: comparison.before, after: comparison.after, paths: open }),
    fetch: ({ paths, ...sides }) =>
      Promise.all(paths.map((path) => workspace.call("fileDiff", { ...sides, path }))),
    topic: () => review.target,
  });

  $effect(() => {
    if (review.place) toggled[review.place.path] = true;
  });

  $effect(() => {
    const shown = comparison;
    if (!diffs.current || !diffs.value || !review.compared.current) return;
    const frame = requestAnimationFrame(() => untrack(() => review.markDrawn(shown)));
    return () => cancelAnimationFrame(frame);
  });

  function isOnDisk({ path, kind }: ChangedFile): boolean {
    if (workspace.presenter.isFile?.(path) === false) return false;
    if (review.undecided) return kind !== "added";
    return kind !== "removed" || review.target?.kind === "draft";
  }
</script>

<section class="source" aria-label="Source diff">
  {#if diffs.loading}<Progress label="Reading the diff" />{/if}
  <div class="scroll files">
    {#if diffs.error}<Callout tone="bad">{diffs.error}</Callout>{/if}
    {#each comparison.files as file (file.path)}
      {const { path, kind, addedLines, removedLines } = $derived(file)}
      {const isOpen = $derived(open.includes(path))}
      {const diff = $derived(isOpen ? diffs.value?.find((diff) => diff.path === path) : undefined)}
      {const firstLine = $derived(diff?.hunks[0]?.find((line) => line.new !== null)?.new ?? 1)}
      <article>
        <header class="inline">
          <button class="inline grow" aria-expanded={isOpen} onclick={() => (toggled[path] = !isOpen)}>
            {#if isOpen}<ChevronDown class="muted" />{:else}<ChevronRight class="muted" />{/if}
            <KindIcon {kind} />
            <span class="truncate mono">{path}</span>
          </button>
          {#if addedLines + removedLines > 0}
            <span class="mono plus">+{addedLines}</span>
            <span class="mono minus">−{removedLines}</span>
          {/if}
          {#if isOnDisk(file)}<button
              class="button quiet square"
              aria-label="Open {path} in your editor"
              title="Open in editor"
              onclick={() =>
                workspace.openInEditor(path, review.place?.path === path ? review.place.line : firstLine)}
            >
              <SquareArrowOutUpRight />
            </button>{/if}
        </header>
        {#if diff?.binary && binary}
          {@render binary(comparison, path)}
        {:else if diff?.binary}
          <p class="binary muted">This file is not text, so it has no lines to compare.</p>
        {:else if diff}
          <FileLines {diff} />
        {/if}
      </article>
    {:else}
      <Empty icon={Code} title="No file differs">Both sides hold the same bytes.</Empty>
    {/each}
  </div>
</section>

<style>
  .source {
    position: absolute;
    inset: 0;
    display: flex;
    background: var(--ground);
  }

  .files {
    padding: 0 var(--s3) var(--s3);
  }

  article {
    margin-top: var(--s3);
    overflow: clip;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--panel);
  }

  header {
    position: sticky;
    top: 0;
    z-index: 1;
    padding: var(--s1) var(--s1) var(--s1) var(--s2);
    background: var(--raised);
    box-shadow: 0 1px var(--line);
  }

  header > button {
    height: var(--control);
  }

  .minus:last-child {
    margin-right: var(--s2);
  }

  .plus {
    color: var(--added);
  }

  .minus {
    color: var(--removed);
  }

  .binary {
    padding: var(--s3);
  }
</style>

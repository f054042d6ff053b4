<script lang="ts">
  import type { Activity } from "../backend/wire";
  import Empty from "../parts/Empty.svelte";
  import * as icons from "../parts/icons";
  import Paged from "../parts/Paged.svelte";
  import { moment } from "../parts/words";
  import type { Target } from "../review/review.svelte";
  import { useWorkspace } from "../state/workspace.svelte";

  const ICONS = {
    call: icons.Bot,
    refused: icons.Ban,
    proposed: icons.Inbox,
    written: icons.Check,
    verdict: icons.MessageSquareReply,
    outside: icons.FilePen,
  };

  const { items }: { items: Activity[] } = $props();
  const { review } = useWorkspace();

  function targetOf({ id, kind, proposal, entry, text, author, at }: Activity): Target | null {
    const heading = { title: text, author: author?.name ?? null, at };
    if (kind === "outside") return { kind, id, ...heading };
    if (entry) return { kind: "history", id: entry, ...heading };
    return proposal ? { kind: "proposal", id: proposal } : null;
  }
</script>

{#snippet line({ kind, author, text, at }: Activity)}
  {const Icon = $derived(ICONS[kind])}
  <Icon class="muted" />
  {#if author}<strong class="truncate who">{author.name}</strong>{/if}
  {#if kind === "outside"}<span class="tag warning">Unreviewed</span>{/if}
  {#if kind === "refused"}<span class="tag bad">Refused</span>{/if}
  <span class="grow truncate" title={text}>{text}</span>
  <span class="muted">{moment(at)}</span>
{/snippet}

{#if items.length > 0}
  <Paged {items} first={100}>
    {#snippet row(item)}
      {const target = $derived(targetOf(item))}
      {#if target}
        <button class="row small" onclick={() => review.open(target)}>{@render line(item)}</button>
      {:else}
        <div class="row small">{@render line(item)}</div>
      {/if}
    {/snippet}
  </Paged>
{:else}
  <Empty icon={icons.Activity} title="No activity yet">
    Agents' calls and edits made in other programs appear here.
  </Empty>
{/if}

<style>
  .who {
    max-width: 25%;
    font-weight: 500;
  }
</style>

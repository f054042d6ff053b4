<script lang="ts">
  import type { ProposalSummary } from "../backend/wire";
  import { ChevronDown, ChevronRight, MessageSquare } from "../parts/icons";
  import { isOpen, isUnexplained, isWaiting, titleOf } from "../review/status";
  import StatusTag from "../review/StatusTag.svelte";
  import { useWorkspace } from "../state/workspace.svelte";

  const workspace = useWorkspace();
  const { review, app } = workspace;
  const inbox = $derived(workspace.inbox ?? []);
  const waiting = $derived(inbox.filter(isWaiting).length);
  const decided = $derived(inbox.filter((proposal) => !isOpen(proposal)));
  let decidedShown = $state(false);
</script>

{#snippet item(proposal: ProposalSummary)}
  {const { id, author, summary, status, onTrial, commentCount } = $derived(proposal)}
  <li>
    <button
      class="row item"
      aria-current={id === review.proposalId}
      onclick={() => review.open({ kind: "proposal", id })}
    >
      <span class="inline">
        <span class="grow title">{titleOf(proposal)}</span>
        {#if isOpen(proposal) && proposal.seenRevision < proposal.revision}
          <span class="dot unseen" role="img" aria-label="Not seen yet"></span>
        {/if}
      </span>
      <span class="inline muted small">
        <span class="grow truncate">
          {author.name} · {isUnexplained(proposal) ? "no reason given" : summary}
        </span>
        {#if commentCount > 0}<span class="comments">
            <MessageSquare aria-label="Comments" role="img" />{commentCount}
          </span>{/if}
      </span>
      {#if status !== "pending" || onTrial}<span class="inline"><StatusTag {proposal} /></span>{/if}
    </button>
  </li>
{/snippet}

<section aria-label="Inbox">
  <h2 class="row heading">
    Inbox {#if waiting > 0}<span class="tag accent">{waiting}</span>{/if}
  </h2>
  <ul>
    {#each inbox.filter(isOpen) as proposal (proposal.id)}
      {@render item(proposal)}
    {:else}
      <li class="row muted small">{app.inboxes.error ?? "Nothing waits for you."}</li>
    {/each}
  </ul>
  {#if decided.length > 0}
    <button
      class="row muted small"
      aria-expanded={decidedShown}
      onclick={() => (decidedShown = !decidedShown)}
    >
      <span class="grow">{decided.length} decided</span>
      {#if decidedShown}<ChevronDown />{:else}<ChevronRight />{/if}
    </button>
    {#if decidedShown}
      <ul>
        {#each decided as proposal (proposal.id)}{@render item(proposal)}{/each}
      </ul>
    {/if}
  {/if}
</section>

<style>
  section {
    flex: none;
    max-height: 45%;
    padding: var(--s2);
    overflow: auto;
  }

  .item {
    flex-direction: column;
    align-items: stretch;
    gap: 2px;
    margin-bottom: 2px;
    padding-block: 6px;
  }

  .title {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    font-weight: 500;
    line-height: 1.35;
    overflow-wrap: anywhere;
  }

  .unseen {
    background: var(--accent-text);
  }

  .comments {
    --icon: 12px;
    display: flex;
    align-items: center;
    gap: 3px;
  }
</style>

<script lang="ts">
  import { Bot, GitCommitHorizontal, History, FilePen, User, X } from "../parts/icons";
  import { listed, moment } from "../parts/words";
  import { useWorkspace } from "../state/workspace.svelte";
  import ProposalNotices from "./ProposalNotices.svelte";
  import type { Target } from "./review.svelte";
  import { isUnexplained, titleOf } from "./status";
  import StatusTag from "./StatusTag.svelte";

  /** A reason of more characters than this is set as prose, and folded. */
  const LONG_TITLE = 130;

  const { target }: { target: Target } = $props();
  const { review, wording, presenter } = useWorkspace();

  const OTHERS = {
    history: { Icon: History, label: wording.written, tone: "good" },
    outside: { Icon: FilePen, label: "Unreviewed", tone: "warning" },
    commit: { Icon: GitCommitHorizontal, label: "Commit → disk", tone: "plain" },
    draft: { Icon: FilePen, label: "Not published", tone: "plain" },
  };

  const revisions = $derived(review.detail.value?.revisions ?? []);
  const reason = $derived(revisions.find(({ number }) => number === review.revision)?.reason);
  const hasNoReason = $derived(!!review.proposal && isUnexplained(review.proposal));
  const title = $derived.by(() => {
    if (target.kind !== "proposal") return target.title;
    const places = hasNoReason && review.comparison ? (presenter.placesOf?.(review.comparison) ?? []) : [];
    return review.proposal && titleOf(review.proposal) + (places.length > 0 ? ` in ${listed(places)}` : "");
  });
  const isLong = $derived((title?.length ?? 0) > LONG_TITLE);
  let folded = $state(true);
</script>

<header class="stack">
  <div class="inline small muted top">
    {#if target.kind !== "proposal"}
      {const { Icon, label, tone } = $derived(OTHERS[target.kind])}
      <Icon />
      <span class="truncate">{target.author ?? "Outside Sandtable"}</span>
      <span class="time grow">{target.at ? moment(target.at) : ""}</span>
      <span class="tag {tone}">{label}</span>
    {:else if review.proposal}
      {#if review.proposal.author.isAgent}<Bot />{:else}<User />{/if}
      <span class="truncate">{review.proposal.author.name}</span>
      <span class="time grow">{moment(review.proposal.updatedAt)}</span>
      <StatusTag proposal={review.proposal} />
    {/if}
    <button
      class="button quiet square close"
      aria-label="Leave the review"
      title="Leave the review (Esc)"
      onclick={() => review.close()}
    >
      <X />
    </button>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="stack words" tabindex="0" role="group" aria-label="Reason">
    <div>
      <h2 class={["prose", { long: isLong, folded: isLong && folded }]}>{title ?? "Proposal"}</h2>
      {#if isLong}<button class="link small" aria-expanded={!folded} onclick={() => (folded = !folded)}>
          {folded ? "Read all" : "Fold"}
        </button>{/if}
    </div>
    {#if revisions.length > 1 && review.undecided}
      <select
        class="field small"
        aria-label="Revision"
        bind:value={() => review.revision, (number) => review.showRevision(number)}
      >
        {#each revisions as { number, summary, written } (number)}
          <option value={number} disabled={written}>
            Revision {number} of {revisions.length}: {written ? "written" : summary}
          </option>
        {/each}
      </select>
    {/if}
    {#if reason && reason !== title}<p class="prose muted small">{reason}</p>{/if}
    {#if hasNoReason && !reason}<p class="muted small">No reason was given.</p>{/if}
    {#if review.detail.value}<ProposalNotices detail={review.detail.value} />{/if}
  </div>
</header>

<style>
  header {
    flex: none;
    gap: 0;
    max-height: 45%;
  }

  .top {
    flex: none;
    height: var(--bar);
    padding: 0 var(--s2) 0 var(--s4);
  }

  .time {
    min-width: max-content;
  }

  .close {
    margin-left: auto;
  }

  .words {
    padding: 0 var(--s4) var(--s2);
    overflow: auto;
  }

  .words > :global(*) {
    flex: none;
  }

  h2 {
    font-size: 14px;
    line-height: 1.4;
  }
  .long {
    font-size: 13px;
    font-weight: 450;
  }

  .folded {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
</style>

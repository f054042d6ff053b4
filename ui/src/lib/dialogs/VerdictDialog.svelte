<script lang="ts" module>
  /** By proposal: what was typed and not sent. */
  const unsent: Record<string, string> = $state({});
</script>

<script lang="ts">
  import { chordOf } from "../commands/keys";
  import Callout from "../parts/Callout.svelte";
  import Dialog from "../parts/Dialog.svelte";
  import { toasts } from "../state/toasts.svelte";
  import { useWorkspace } from "../state/workspace.svelte";

  const WORDS = {
    reject: {
      title: "Reject",
      meaning: "Nothing is written, and the proposal is closed.",
      prompt: "Say why, if you like",
    },
    requestChanges: {
      title: "Request changes",
      meaning: "The agent gets this message and all your comments, and can send a new revision.",
      prompt: "What should be different?",
    },
  };

  const { verdict }: { verdict: keyof typeof WORDS } = $props();
  const { decisions, app, review } = useWorkspace();
  const proposal = review.proposalId ?? "";
  const { title, meaning, prompt } = $derived(WORDS[verdict]);
  let dialog: Dialog;
  let failure = $state<string>();

  async function send(event: Event): Promise<void> {
    event.preventDefault();
    if (await decisions[verdict](unsent[proposal]?.trim() || null)) {
      unsent[proposal] = "";
      if (app.dialog) dialog.close();
    } else failure = toasts.failure?.text;
  }
</script>

<Dialog bind:this={dialog} {title}>
  <p class="muted">{meaning}</p>
  <textarea
    class="field"
    rows="4"
    aria-label="Message"
    placeholder={prompt}
    bind:value={unsent[proposal]}
    onkeydown={(event) =>
      !event.isComposing && ["enter", "mod+enter"].includes(chordOf(event)) && send(event)}></textarea>
  {#if failure}<Callout tone="bad">{failure}</Callout>{/if}
  <div class="inline">
    <span class="grow muted small">Enter sends. Shift+Enter starts a new line.</span>
    <button class="button" onclick={() => dialog.close()}>Cancel</button>
    <button class="button primary" disabled={decisions.busy} onclick={send}>{title}</button>
  </div>
</Dialog>

<script lang="ts">
  import Dialog from "../parts/Dialog.svelte";
  import { Search } from "../parts/icons";
  import { revealed } from "../parts/scrolling";
  import { type Finder, useApp } from "../state/app.svelte";
  import { Resource } from "../state/resource.svelte";
  import type { Workspace } from "../state/workspace.svelte";
  import * as choices from "./choices";
  import { useCommands } from "./command";
  import Keys from "./Keys.svelte";
  import { matching } from "./matching";

  const MOST_SHOWN = 60;
  const PROMPTS: Record<Finder, string> = {
    everything: "Search, or type a command",
    things: "Find by title or id",
    views: "Go to a view",
    commits: "Compare the files on disk with a commit",
  };

  const { finder, workspace }: { finder: Finder; workspace?: Workspace } = $props();
  const app = useApp();
  const commands = useCommands();

  let dialog: Dialog;
  let query = $state("");
  let index = $state(0);

  const commits = new Resource({
    question: () => (finder === "commits" ? {} : null),
    fetch: async () => (await workspace?.call("commits", {})) ?? [],
  });

  const all = $derived.by(() => {
    const general = [...choices.commandChoices(commands), ...choices.recentChoices(app)];
    if (!workspace) return general;
    if (finder === "commits") return choices.commitChoices(workspace, commits.value ?? []);
    const [things, views] = [choices.thingChoices(workspace), choices.viewChoices(workspace)];
    return {
      things,
      views,
      everything: [...general, ...choices.proposalChoices(workspace), ...views, ...(query ? things : [])],
    }[finder];
  });
  const found = $derived(matching(all, query));
  const shown = $derived(found.slice(0, MOST_SHOWN));
  const nothing = $derived.by(() => {
    if (commits.loading) return "Reading the commits…";
    if (commits.value?.length === 0) return "This folder is not in git, or has no commits yet.";
    return commits.error ?? "Nothing matches. Try fewer words.";
  });

  function choose(choice: choices.Choice | undefined): void {
    if (!choice) return;
    dialog.close();
    choice.run();
  }

  function onkeydown(event: KeyboardEvent): void {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!by && event.key !== "Enter")) return;
    event.preventDefault();
    if (by) index = (index + by + shown.length) % Math.max(shown.length, 1);
    else choose(shown[index]);
  }
</script>

<Dialog bind:this={dialog} title={PROMPTS[finder]} bare>
  <div class="query inline">
    <Search />
    <input
      type="text"
      class="grow"
      role="combobox"
      aria-label={PROMPTS[finder]}
      aria-expanded={shown.length > 0}
      aria-controls="choices"
      aria-activedescendant={shown[index] && `choice-${index}`}
      placeholder={PROMPTS[finder]}
      autocomplete="off"
      spellcheck="false"
      bind:value={query}
      oninput={() => (index = 0)}
      {onkeydown}
    />
  </div>
  <div id="choices" role="listbox" aria-label="Results" tabindex="-1" hidden={shown.length === 0}>
    {#each shown as choice, at (at)}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
      <div
        id="choice-{at}"
        class="row"
        role="option"
        aria-selected={at === index}
        onclick={() => choose(choice)}
        onpointermove={() => (index = at)}
        {@attach revealed(at === index)}
      >
        <choice.icon class="muted" />
        <span class="truncate label">{choice.label}</span>
        <span class="grow truncate muted small">{choice.detail}</span>
        {#if choice.chord}<Keys chord={choice.chord} />{/if}
      </div>
    {/each}
  </div>
  {#if shown.length === 0}
    <p class="note muted" role="status">{nothing}</p>
  {:else if found.length > shown.length}
    <p class="note more muted small">{found.length - shown.length} more. Type to narrow the list.</p>
  {/if}
</Dialog>

<style>
  .query {
    padding: 0 var(--s4);
    border-bottom: 1px solid var(--line);
    color: var(--muted);
  }

  input {
    height: 48px;
    border: 0;
    background: none;
    color: var(--text);
    font-size: 15px;
    outline: none;
  }

  #choices {
    max-height: min(392px, 60vh);
    padding: 6px;
    overflow: auto;
    scroll-padding: 6px;
  }

  .row {
    min-height: 34px;
    padding: 0 10px;
    cursor: pointer;
  }

  .label {
    max-width: 75%;
  }

  .note {
    padding: var(--s4);
  }

  .more {
    padding-block: var(--s2);
    border-top: 1px solid var(--line);
  }
</style>

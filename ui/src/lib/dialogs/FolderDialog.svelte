<script lang="ts">
  import { backend } from "../backend";
  import { messageOf } from "../backend/backend";
  import Callout from "../parts/Callout.svelte";
  import Dialog from "../parts/Dialog.svelte";
  import { useApp } from "../state/app.svelte";
  import { Resource } from "../state/resource.svelte";
  import FolderList from "./FolderList.svelte";

  const app = useApp();
  let dialog: Dialog;
  let field: HTMLInputElement;
  let path = $state<string | null>(null);
  let typed = $state("");
  let refusal = $state<string | null>(null);

  const folders = new Resource({
    question: () => ({ path }),
    fetch: (question) => backend.call("browseFolders", question),
    topic: () => "folders",
    arrived: ({ current }, previous) => {
      if (previous || !typed) typed = current.path;
    },
  });

  function browse(next: string | null): void {
    [path, refusal] = [next, null];
    field.focus();
  }

  /** A folder that cannot be opened is stepped into, so that Enter serves for both. */
  async function open(folder: string): Promise<void> {
    try {
      await app.open(folder);
      if (app.dialog === "folder") dialog.close();
    } catch (error) {
      [path, refusal] = [folder, messageOf(error)];
    }
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void open(typed.trim());
  }
</script>

<Dialog bind:this={dialog} title="Open a folder">
  <p class="muted">Choose the folder of a mod, a wiki or a Node project.</p>
  <form class="inline" {onsubmit}>
    <input
      bind:this={field}
      type="text"
      class="field mono"
      aria-label="Path"
      spellcheck="false"
      bind:value={typed}
    />
    <button class="button primary" disabled={app.opening || !typed.trim()}>Open</button>
  </form>
  {#if refusal ?? folders.error}<Callout tone="bad">{refusal ?? folders.error}</Callout>{/if}
  <FolderList folders={folders.value} failed={!!folders.error} {browse} {open} />
</Dialog>

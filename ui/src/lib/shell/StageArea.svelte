<script lang="ts">
  import CommandButton from "../commands/CommandButton.svelte";
  import Empty from "../parts/Empty.svelte";
  import { ImageOff, Network } from "../parts/icons";
  import Progress from "../parts/Progress.svelte";
  import Toasts from "../parts/Toasts.svelte";
  import SourceView from "../source/SourceView.svelte";
  import { useWorkspace } from "../state/workspace.svelte";
  import Viewport from "../viewport/Viewport.svelte";

  const { app, stage, review, views, decisions } = useWorkspace();
  const adapter = $derived(app.state.value?.adapter);
  const failure = $derived(views.error ?? (adapter?.state === "missing" ? adapter.message : stage.error));
  const loading = $derived(
    app.opening || decisions.busy || views.loading || stage.scenes.loading || review.compared.loading,
  );
</script>

<div class="area">
  {#if loading}<Progress label="Loading" />{/if}
  <div class={{ covered: review.mode === "source" }}><Viewport /></div>
  {#if review.mode === "source" && review.comparison}
    <SourceView comparison={review.comparison} />
  {:else if failure && app.link === "open"}
    <div class="cover">
      <Empty icon={ImageOff} title="This view cannot be drawn">
        <p class="prose" role="alert">{failure}</p>
        <button class="button" onclick={() => app.refresh("files")}>Try again</button>
      </Empty>
    </div>
  {:else if views.value && !stage.view}
    <div class="cover">
      <Empty icon={Network} title="Nothing to draw yet">
        This folder holds nothing that Sandtable can picture. Ask an agent to make something, or open another
        folder.
        <CommandButton id="openFolder" look="compact" />
      </Empty>
    </div>
  {/if}
  <Toasts />
</div>

<style>
  .area {
    position: relative;
    flex: 1;
    contain: strict;
  }

  .covered {
    visibility: hidden;
  }

  .cover {
    position: absolute;
    inset: 0;
    display: flex;
    background: var(--ground);
  }
</style>

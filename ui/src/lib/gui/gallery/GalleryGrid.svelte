<script lang="ts">
  import { useMod } from "../../mod/mod.svelte";
  import Empty from "../../parts/Empty.svelte";
  import { ImageOff, X } from "../../parts/icons";
  import Progress from "../../parts/Progress.svelte";
  import { walkedByArrows } from "./arrows";
  import ExhibitCard from "./ExhibitCard.svelte";
  import { type Exhibit, GROUPS } from "./exhibits";
  import Shelf from "./Shelf.svelte";

  const CHANGED = "Changed";

  const { app, gui, review } = useMod();
  const { gallery } = gui;
  const shelfOf = ({ change, sameAs, group }: Exhibit): string =>
    change && !sameAs ? CHANGED : GROUPS[group];
  const shelves = $derived(
    [CHANGED, ...Object.values(GROUPS)]
      .map((title) => ({ title, exhibits: gallery.exhibits?.filter((own) => shelfOf(own) === title) ?? [] }))
      .filter(({ exhibits }) => exhibits.length > 0),
  );
  const hasExhibits = $derived(shelves.length > 0);
  let host: HTMLElement;

  $effect(() => {
    if (hasExhibits) (host.querySelector<HTMLElement>(".card[aria-current=true]") ?? host).focus();
  });
</script>

<div
  bind:this={host}
  class="scroll grid"
  role="region"
  aria-label="Gallery"
  tabindex="-1"
  {@attach walkedByArrows}
>
  {#each shelves as { title, exhibits } (title)}
    <Shelf {title} count={exhibits.length} isWide={title === CHANGED && review.mode === "sideBySide"}>
      {#each exhibits as exhibit (exhibit.key)}
        {#snippet likeness()}Same as “{exhibit.sameAs}”{/snippet}
        <li>
          <ExhibitCard
            {exhibit}
            mode={title === CHANGED ? review.mode : null}
            children={exhibit.sameAs ? likeness : undefined}
          />
          {#if exhibit.group === "scenario"}
            <button
              class="button square forget"
              aria-label="Delete the scenario {exhibit.title}"
              title="Delete this scenario"
              onclick={() => gallery.forget(exhibit)}
            >
              <X />
            </button>
          {/if}
        </li>
      {/each}
    </Shelf>
  {:else}
    {#if gallery.error}
      <Empty icon={ImageOff} title="The gallery cannot be made">
        <p class="prose" role="alert">{gallery.error}</p>
        <button class="button" onclick={() => app.refresh("files")}>Try again</button>
      </Empty>
    {:else}
      <Progress label="Trying the window's buttons" />
      <p class="muted small waiting">Trying the window's buttons, to find its tabs…</p>
    {/if}
  {/each}
</div>

<style>
  .grid {
    display: flex;
    flex-direction: column;
    outline: none;
  }

  li {
    position: relative;
  }

  .forget {
    position: absolute;
    top: var(--s1);
    right: var(--s1);
    opacity: 0;
  }

  li:hover .forget,
  .forget:focus-visible {
    opacity: 1;
  }

  .waiting {
    margin: auto;
  }
</style>

<script lang="ts">
  import EditForm from "../../inspector/EditForm.svelte";
  import { useMod } from "../../mod/mod.svelte";
  import { counted } from "../../parts/words";
  import IconPicture from "../icons/IconPicture.svelte";
  import { languageName } from "../player/situation";
  import { DAYS_A_WEEK, type Draft, idOf, weeksIn } from "./draft";
  import SharedNotice from "./SharedNotice.svelte";

  const { draft: given }: { draft: Draft } = $props();
  const { app, trees, presenter } = useMod();
  const { drafting, hands, player } = trees;
  /** The fields are the drafting's own, which keeps them while this form is away. */
  const draft = $derived(drafting.draft ?? given);
  const weeks = $derived(weeksIn(draft.fields.cost));
  const { icon } = $derived(draft.fields);
  const language = $derived(draft.language ?? player.choices?.languages[0]);
</script>

<EditForm
  label={draft.kind === "add" ? "New focus" : "Edit the focus"}
  verb={draft.kind === "add" ? "Add" : "Save"}
  isReady={draft.kind === "add" || drafting.hasTyping}
  isBusy={hands.isBusy}
  refusal={drafting.refusal}
  save={() => drafting.save()}
  cancel={() => drafting.close()}
>
  <div class="scroll stack fields">
    <header>
      {#if draft.kind === "add"}
        <h2>New focus</h2>
        <p class="muted small prose">
          {draft.parent ? `After ${presenter.labelOf(draft.parent)}, at` : "At"} x {draft.cell.x}, y {draft
            .cell.y}. Click an empty cell to move it.
        </p>
      {:else}
        <h2 class="prose">Edit {presenter.labelOf(draft.id)}</h2>
        <p class="muted small prose"><code>{draft.id}</code></p>
      {/if}
    </header>
    {#if draft.kind === "change"}<SharedNotice ids={[draft.id]} />{/if}
    <div class="labelled">
      <div class="inline">
        <label class="grow" for="focus-title">Title</label>
        {#if language}<span class="muted aside">{languageName(language)}</span>{/if}
      </div>
      <input
        id="focus-title"
        type="text"
        class="field"
        autocomplete="off"
        bind:value={draft.fields.title}
        {@attach (input) => input.focus()}
      />
    </div>
    <label class="labelled">
      Description
      <textarea class="field" rows="7" bind:value={draft.fields.description}></textarea>
    </label>
    <div class="labelled">
      <label for="focus-cost">Cost in weeks</label>
      <div class="inline">
        <input
          id="focus-cost"
          type="text"
          inputmode="decimal"
          class="field cost"
          autocomplete="off"
          bind:value={draft.fields.cost}
        />
        {#if weeks !== null}<span class="muted aside">
            {counted(Math.floor(weeks * DAYS_A_WEEK), "day")}
          </span>{/if}
      </div>
    </div>
    <div class="labelled">
      Icon
      <button type="button" class="field inline icon" onclick={() => (app.dialog = "icons")}>
        <IconPicture name={icon} />
        <span class={["grow prose", { muted: !icon }]} title={icon}>
          {icon ? icon.replace(/^GFX_/, "").replaceAll("_", " ") : "None yet"}
        </span>
        <span class="link">Choose…</span>
      </button>
    </div>
    {#if draft.kind === "add"}
      <label class="labelled">
        Id
        <input
          type="text"
          class="field mono"
          autocomplete="off"
          spellcheck="false"
          placeholder={trees.grid && idOf(draft, trees.grid)}
          bind:value={draft.id}
        />
      </label>
    {/if}
  </div>
</EditForm>

<style>
  .fields {
    gap: var(--s3);
    padding: var(--s3) var(--s4) var(--s4);
  }

  h2 {
    font-size: 15px;
  }

  .field,
  .aside {
    font-weight: 400;
  }

  .field:not(.mono, .icon) {
    font-size: 13px;
  }

  .cost {
    width: 88px;
  }

  .icon {
    gap: var(--s3);
    padding: var(--s1) var(--s3) var(--s1) var(--s1);
  }
</style>

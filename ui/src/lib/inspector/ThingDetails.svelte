<script lang="ts">
  import type { Inspection, Token, Usage } from "../backend/wire";
  import CommandButton from "../commands/CommandButton.svelte";
  import { bySeverity } from "../parts/findings";
  import FindingRow from "../parts/FindingRow.svelte";
  import Identifier from "../parts/Identifier.svelte";
  import Paged from "../parts/Paged.svelte";
  import PlaceLink from "../parts/PlaceLink.svelte";
  import Tokens from "../source/Tokens.svelte";
  import { useMod } from "../mod/mod.svelte";

  /** It stays with the link before it, or a line could begin with it. */
  const COMMA = ", ";
  /** More would push the values out of view, so then the gravest stands for the rest. */
  const FEW_FINDINGS = 2;

  interface Props {
    inspection: Inspection;
    usages: Usage[] | null;
    usagesError: string | null;
  }

  const { inspection, usages, usagesError }: Props = $props();
  const mod = useMod();
  const { stage, review, tour } = mod;
  const { Actions, Facts, editedFacts } = $derived(mod.area);
  const { source } = $derived(inspection);
  const facts = $derived(inspection.facts.filter(({ label }) => !editedFacts?.labels.includes(label)));
  const findings = $derived(bySeverity(tour.wanted(inspection.findings)));
</script>

{#snippet code(lines: Token[][])}
  <div class="code">
    <Paged items={lines} first={24}>
      {#snippet row(tokens)}<Tokens {tokens} />{/snippet}
    </Paged>
  </div>
{/snippet}

<div class="details stack">
  <header>
    <div class="inline">
      <h2 class="grow prose">{inspection.title}</h2>
      {#if review.proposal}<CommandButton id="comment" />{/if}
      <CommandButton id="openInEditor" />
    </div>
    <p class="muted small identity">
      {inspection.kind}
      {#if inspection.id !== inspection.title}· <code><Identifier text={inspection.id} /></code>{/if}
    </p>
  </header>

  <Actions />

  {#if inspection.description.length > 0}
    <p class={["prose", { "coloured on-canvas": inspection.description.some(({ color }) => color) }]}>
      {#each inspection.description as { text, color }, index (index)}<span style:color>{text}</span>{/each}
    </p>
  {/if}

  {#if findings.length > 0}
    <div class="findings">
      <Paged items={findings} first={findings.length > FEW_FINDINGS ? 1 : FEW_FINDINGS}>
        {#snippet row(finding)}<FindingRow {finding} />{/snippet}
      </Paged>
    </div>
  {/if}

  <Facts />

  <dl>
    {#if editedFacts}<editedFacts.Rows thing={inspection.id} />{/if}
    {#each facts as { label, parts }, index (index)}
      <dt class="muted">{label}</dt>
      <dd class="prose">
        {#each parts as { text, thing }, index (index)}{#if thing}<span class="unbroken">
              <button class="link" onclick={() => stage.find(thing)}>{text}</button>{parts[index + 1]
                ?.text === COMMA
                ? ","
                : ""}
            </span>{:else}<Identifier
              text={text === COMMA && parts[index - 1]?.thing ? " " : text}
            />{/if}{/each}
      </dd>
    {/each}
  </dl>

  {#each inspection.sections as { title, lines }, index (index)}
    <section class="stack">
      <h3 class="heading">{title}</h3>
      {@render code(lines)}
    </section>
  {/each}

  <section class="stack" aria-label="Used in">
    <h3 class="heading">
      Used in {#if usages?.length}<span class="tag">{usages.length}</span>{/if}
    </h3>
    {#if usages?.length}
      <Paged items={usages} first={6}>
        {#snippet row({ path, line, role, within, uncertain })}
          <div class="usage small">
            <span class="prose">{within ?? role}</span>
            {#if uncertain}<span class="tag warning" title="The name matches, but may mean something else">
                Maybe
              </span>{/if}
            <div class="inline muted">
              {#if within}<code>{role}</code>{/if}
              <PlaceLink {path} {line} />
            </div>
          </div>
        {/snippet}
      </Paged>
    {:else}
      <p class="muted small">
        {usagesError ?? (usages ? "Nothing else names it." : "Searching the workspace…")}
      </p>
    {/if}
  </section>

  <section class="stack" aria-label="Source">
    <div class="inline">
      <h3 class="heading grow">Source</h3>
      <PlaceLink path={source.path} line={source.firstLine} />
    </div>
    {@render code(source.lines)}
  </section>
</div>

<style>
  .details {
    gap: var(--s4);
  }

  h2 {
    font-size: 15px;
  }

  .identity {
    overflow-wrap: anywhere;
  }

  h3.grow {
    min-width: max-content;
  }

  /* Its colours were chosen for the game's dark ground. */
  .coloured {
    padding: 10px var(--s3);
    border-radius: var(--radius);
    background: var(--raised);
    font-size: 12.5px;
  }

  .findings {
    margin: 0 calc(-1 * var(--s2));
  }

  dl {
    display: grid;
    grid-template-columns: 92px minmax(0, 1fr);
    align-items: baseline;
    gap: 6px var(--s2);
    font-size: 12.5px;
  }

  .unbroken {
    white-space: nowrap;
  }

  .link {
    white-space: pre-wrap;
  }

  .code {
    padding: var(--s2) 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--field);
  }

  .usage {
    padding-bottom: var(--s2);
  }
</style>

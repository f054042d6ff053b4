<script lang="ts">
  import logo from "../../../../icons/icon.svg";
  import { refusal, SIGN_IN } from "../backend/visit";
  import Callout from "../parts/Callout.svelte";

  const WORDS: Record<string, string | undefined> = {
    provider: "The identity provider did not answer as it should. Try again. The server's log has the cause.",
    interrupted: "The sign-in was cancelled, or took too long. Try again.",
    "not-a-reviewer":
      "You are not a reviewer here. Ask whoever runs the server to add you to http.reviewers.",
  };
  const refused = WORDS[refusal() ?? ""];
  const isWrongAccount = refusal() === "not-a-reviewer";
</script>

<main class="stack">
  <img src={logo} alt="" width="64" height="64" />
  <h1>Sandtable</h1>
  <p class="muted">Sign in to review what your team's agents propose.</p>
  <button
    class="button primary large"
    onclick={() => location.assign(isWrongAccount ? `${SIGN_IN}?anew` : SIGN_IN)}
  >
    {isWrongAccount ? "Sign in as someone else" : "Sign in"}
  </button>
  {#if refused}<Callout tone="bad">{refused}</Callout>{/if}
</main>

<style>
  main {
    gap: var(--s3);
    align-items: center;
    justify-content: center;
    max-width: 420px;
    height: 88%;
    margin: auto;
  }

  h1 {
    font-size: 24px;
    letter-spacing: -0.02em;
  }

  button {
    min-width: 160px;
    margin: var(--s3) 0;
  }
</style>

import { untrack } from "svelte";
import { messageOf } from "../backend/backend";

/** Asks nothing yet, and keeps the last answer on show. */
export const WAIT = Symbol("wait");

export interface Query<Question, Value> {
  /** Plain data, or null when there is nothing to ask. */
  question(): Question | null | typeof WAIT;
  fetch(question: Question): Promise<Value>;
  /** The same question is asked again whenever this changes. */
  stamp?(): number | string;
  /** An answer stays on show while a question on the same topic is under way. By default each is its own. */
  topic?(question: Question): unknown;
  /** `previous` is the answer that it replaces on the same topic. */
  arrived?(value: Value, previous: Value | null): void;
}

interface Outcome<Value> {
  key: string;
  topic: unknown;
  stamp: unknown;
  value: Value | null;
  error: string | null;
}

/** The answer to a question that changes. One is in flight at a time, so a burst of events costs two. */
export class Resource<Question, Value> {
  readonly #query: Query<Question, Value>;
  readonly #question: Question | null | typeof WAIT = $derived.by(() => this.#query.question());
  readonly #key = $derived(JSON.stringify(this.#question));
  readonly #stamp = $derived.by(() => this.#query.stamp?.());
  #outcome = $state.raw<Outcome<Value> | null>(null);
  #busy = false;
  #ended = false;

  readonly value: Value | null = $derived.by(() => {
    const question = this.#question;
    const outcome = this.#outcome;
    if (question === null || !outcome) return null;
    return question === WAIT || this.#topicOf(question) === outcome.topic ? outcome.value : null;
  });

  /** What is held answers the present question, though it may be about to be refreshed. */
  readonly current: boolean = $derived(this.#outcome !== null && this.#outcome.key === this.#key);
  readonly loading: boolean = $derived(
    this.#question !== null && !(this.current && this.#outcome?.stamp === this.#stamp),
  );
  readonly error: string | null = $derived(this.current ? (this.#outcome?.error ?? null) : null);

  constructor(query: Query<Question, Value>) {
    this.#query = query;
    $effect(() => {
      void [this.#key, this.#stamp];
      untrack(() => void this.#run());
    });
    $effect(() => () => (this.#ended = true));
  }

  async #run(): Promise<void> {
    const [question, key, stamp] = [this.#question, this.#key, this.#stamp] as const;
    if (question === null) this.#outcome = null;
    if (this.#busy || question === null || question === WAIT) return;
    this.#busy = true;
    const answer = await this.#query.fetch(question).then(
      (value) => ({ value, error: null }),
      (error) => ({ value: null, error: messageOf(error) }),
    );
    this.#busy = false;
    if (this.#ended) return;
    const [now, topic, previous] = [this.#question, this.#topicOf(question), this.value] as const;
    if (now !== null && now !== WAIT && this.#topicOf(now) === topic) {
      // An equal answer keeps its identity, so that nothing downstream is done again.
      const same = JSON.stringify(answer.value) === JSON.stringify(previous);
      this.#outcome = { key, topic, stamp, value: same ? previous : answer.value, error: answer.error };
      if (!same && answer.value !== null) this.#query.arrived?.(answer.value, previous);
    }
    if (this.loading) void this.#run();
  }

  #topicOf(question: Question): unknown {
    return this.#query.topic ? this.#query.topic(question) : JSON.stringify(question);
  }
}

import { BackendError, type Listener } from "./backend";
import type { Event, Failure } from "./wire";

type Message = { event: Event } | { id: number; error: Failure } | { id: number; result: unknown };

interface Waiter {
  resolve(answer: unknown): void;
  reject(error: BackendError): void;
}

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 5000;
const LOST: Failure = {
  code: "DISCONNECTED",
  message: "The connection to Sandtable was lost. Check that `sandtable serve` is still running.",
};

/** Questions and answers, matched by id, over a WebSocket that reopens when it drops. */
export class Socket {
  readonly #waiters = new Map<number, Waiter>();
  #open: WebSocket | null = null;
  #nextId = 1;

  connect(url: string, token: string, listener: Listener, retryMs = FIRST_RETRY_MS): void {
    const socket = new WebSocket(url, ["sandtable", `token.${token}`]);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#open = socket;
      retryMs = FIRST_RETRY_MS;
      listener.onLink("open");
    };
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => this.#receive(data, listener);
    socket.onclose = () => {
      this.#open = null;
      for (const id of this.#waiters.keys()) this.#take(id)?.reject(new BackendError(LOST));
      listener.onLink("lost");
      const slower = Math.min(retryMs * 2, SLOWEST_RETRY_MS);
      setTimeout(() => this.connect(url, token, listener, slower), retryMs);
    };
  }

  /** Nothing is queued while the socket is down: an approval must never be sent later than it was given. */
  ask<T>(question: object): Promise<T> {
    const socket = this.#open;
    if (!socket) return Promise.reject(new BackendError(LOST));
    const id = this.#nextId++;
    return new Promise<T>((resolve, reject) => {
      this.#waiters.set(id, { resolve, reject });
      socket.send(JSON.stringify({ id, ...question }));
    });
  }

  #receive(data: string | ArrayBuffer, listener: Listener): void {
    if (typeof data !== "string") {
      this.#take(new DataView(data).getUint32(0, true))?.resolve(new Uint8ClampedArray(data, 4));
      return;
    }
    const message = JSON.parse(data) as Message;
    if ("event" in message) listener.onEvent(message.event);
    else if ("error" in message) this.#take(message.id)?.reject(new BackendError(message.error));
    else this.#take(message.id)?.resolve(message.result);
  }

  #take(id: number): Waiter | undefined {
    const waiter = this.#waiters.get(id);
    this.#waiters.delete(id);
    return waiter;
  }
}

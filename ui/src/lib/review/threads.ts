import type { Anchor, Comment } from "../backend/wire";
import { counted, fileName } from "../parts/words";

export interface Thread {
  /** Counted from 1, as its pin shows it. */
  number: number;
  first: Comment;
  replies: Comment[];
}

/** A reply to a reply joins the same thread. `comments` are oldest first. */
export function threadsOf(comments: Comment[]): Thread[] {
  const threads: Thread[] = [];
  const byComment = new Map<number | null, Thread>();
  for (const comment of comments) {
    const known = byComment.get(comment.replyTo);
    const thread = known ?? { number: threads.length + 1, first: comment, replies: [] };
    if (known) known.replies.push(comment);
    else threads.push(thread);
    byComment.set(comment.id, thread);
  }
  return threads;
}

export function describeAnchor(anchor: Anchor, labelOf: (thing: string) => string): string {
  if (anchor.kind === "thing") return labelOf(anchor.thing);
  if (anchor.kind === "line") return `${fileName(anchor.path)}:${anchor.line}`;
  return anchor.things.length > 0 ? `Region with ${counted(anchor.things.length, "item")}` : "Empty region";
}

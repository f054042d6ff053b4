import type { Attachment } from "svelte/attachments";

/** Scrolls an element into sight when it becomes the current one. */
export function revealed(isCurrent: boolean): Attachment | undefined {
  return isCurrent ? reveal : undefined;
}

function reveal(element: Element): void {
  element.scrollIntoView({ block: "nearest" });
}

import type { ProposalStatus, ProposalSummary } from "../backend/wire";
import { capitalised } from "../parts/words";

export interface Badge {
  label: string;
  tone: "accent" | "good" | "warning" | "bad" | "plain";
}

const BADGES: Record<ProposalStatus, Badge> = {
  pending: { label: "Waiting", tone: "accent" },
  changes_requested: { label: "Changes requested", tone: "warning" },
  stale: { label: "Stale", tone: "warning" },
  failed: { label: "Failed", tone: "bad" },
  approved: { label: "Approved", tone: "good" },
  partly_approved: { label: "Partly approved", tone: "good" },
  rejected: { label: "Rejected", tone: "plain" },
  withdrawn: { label: "Withdrawn", tone: "plain" },
};

export function badgeOf({ status, onTrial, undone }: ProposalSummary): Badge {
  if (undone && (status === "approved" || status === "partly_approved"))
    return { label: "Undone", tone: "plain" };
  return onTrial ? { label: "On trial", tone: "accent" } : BADGES[status];
}

/** Without a reason, its title only repeats what it does. */
export function isUnexplained({ title, summary }: ProposalSummary): boolean {
  return title === summary;
}

export function titleOf(proposal: ProposalSummary): string {
  return isUnexplained(proposal) ? capitalised(proposal.summary) : proposal.title;
}

/** The next move is the person's. */
export function isWaiting({ status, onTrial }: ProposalSummary): boolean {
  return onTrial || status === "pending" || status === "failed";
}

export function isOpen(proposal: ProposalSummary): boolean {
  return isWaiting(proposal) || proposal.status === "changes_requested" || proposal.status === "stale";
}

/** The proposals that have begun to wait. A further revision of one that already waits is no news. */
export function arrivals(inbox: ProposalSummary[], previous: ProposalSummary[]): ProposalSummary[] {
  const waited = new Set(previous.filter(isWaiting).map(({ id }) => id));
  return inbox.filter((proposal) => isWaiting(proposal) && !waited.has(proposal.id));
}

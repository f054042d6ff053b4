import * as icons from "../parts/icons";
import { stepped } from "../review/changes";
import type { Mode, Tab } from "../review/review.svelte";
import { isOpen } from "../review/status";
import { toasts } from "../state/toasts.svelte";
import type { Workspace } from "../state/workspace.svelte";
import type { Command } from "./command";

export type ReviewCommandId =
  | Mode
  | "flip"
  | "nextChange"
  | "previousChange"
  | "tick"
  | "onlyNew"
  | "latest"
  | "comment"
  | "pin"
  | "nextTab"
  | "approve"
  | "try"
  | "keep"
  | "revert"
  | "requestChanges"
  | "reject"
  | "copyFeedback"
  | "nextProposal"
  | "previousProposal"
  | "back";

type Behaviour = Pick<Command, "enabled" | "repeats" | "run">;

const TABS: Tab[] = ["changes", "comments", "inspector"];

export function reviewCommands(workspace: Workspace): Record<ReviewCommandId, Command> {
  const { app, review, conversation, decisions, stage } = workspace;
  const pictured = (): boolean => review.comparison !== null && review.pictured;
  const undecided = (): boolean => review.undecided && !decisions.busy;
  const mode = (mode: Mode): Behaviour => ({
    enabled: () => (mode === "source" ? review.comparison !== null : pictured()),
    run: () => review.setMode(mode),
  });
  const stepChange = (by: 1 | -1): Behaviour => ({
    enabled: () => review.groups.length > 0,
    repeats: true,
    run: () => {
      stage.camera.claim();
      review.step(by);
    },
  });
  const stepProposal = (by: 1 | -1): Behaviour => ({
    enabled: () => workspace.inbox?.some(isOpen) ?? false,
    run: () => {
      const ids = workspace.inbox?.filter(isOpen).map(({ id }) => id) ?? [];
      const id = stepped(ids, ids.indexOf(review.proposalId ?? ""), by);
      if (id) review.open({ kind: "proposal", id });
    },
  });
  const approve = (trial: boolean): Behaviour => ({
    enabled: () => undecided() && review.approval !== null && app.link === "open",
    run: () => decisions.approve(trial),
  });
  const endTrial = (keep: boolean): Behaviour => ({
    enabled: () => !!review.proposal?.onTrial && !decisions.busy,
    run: () => decisions.endTrial(keep),
  });

  return {
    changes: { title: "View changes in place", keys: ["1"], icon: icons.Diff, ...mode("changes") },
    swipe: { title: "View as a swipe", keys: ["2"], icon: icons.ChevronsLeftRight, ...mode("swipe") },
    onion: { title: "View as onion skin", keys: ["3"], icon: icons.Blend, ...mode("onion") },
    sideBySide: { title: "View side by side", keys: ["4"], icon: icons.Columns2, ...mode("sideBySide") },
    source: { title: "View the source diff", keys: ["5"], icon: icons.Code, ...mode("source") },
    flip: {
      title: "Flip before and after",
      keys: ["b"],
      icon: icons.ArrowLeftRight,
      enabled: pictured,
      run: () => review.flip(),
    },
    nextChange: { title: "Next change", keys: ["j"], icon: icons.ChevronDown, ...stepChange(1) },
    previousChange: { title: "Previous change", keys: ["k"], icon: icons.ChevronUp, ...stepChange(-1) },
    tick: {
      title: "Tick or untick this change",
      keys: ["x"],
      icon: icons.SquareCheck,
      enabled: () => review.divisible && review.current !== undefined,
      run: () =>
        review.current && review.setTicked([review.current], review.unticked.includes(review.current.id)),
    },
    onlyNew: {
      title: "Show only what changed since my last look, or all",
      keys: ["l"],
      icon: icons.Eye,
      enabled: () => review.undecided && review.lastLook > 0 && review.lastLook < review.revision,
      run: () => review.toggleOnlyNew(),
    },
    latest: {
      title: "Show the latest revision",
      keys: ["shift+l"],
      icon: icons.RefreshCw,
      enabled: () => review.undecided && review.revision < (review.proposal?.revision ?? 0),
      run: () => review.showRevision(review.proposal?.revision ?? review.revision),
    },
    comment: {
      title: "Comment on the selection",
      keys: ["c"],
      icon: icons.MessageSquare,
      enabled: () => !!review.proposal,
      run: () => conversation.beginOnSelection(),
    },
    pin: {
      title: "Pin a comment on the canvas",
      keys: ["shift+c"],
      icon: icons.MessageSquarePlus,
      enabled: () => !!review.proposal && pictured(),
      run: () => {
        review.leaveSource();
        conversation.pinning = !conversation.pinning;
      },
    },
    nextTab: {
      title: "Switch between changes, comments and inspector",
      keys: ["i"],
      icon: icons.PanelRight,
      enabled: () => review.target !== null,
      run: () => {
        const tabs = TABS.filter((tab) => tab !== "comments" || review.proposal);
        review.tab = stepped(tabs, tabs.indexOf(review.tab), 1) ?? review.tab;
      },
    },
    approve: { title: "Approve", keys: ["mod+enter"], icon: icons.Check, ...approve(false) },
    try: { title: "Try in game", keys: ["mod+shift+enter"], icon: icons.Play, ...approve(true) },
    keep: { title: "Keep", keys: ["shift+k"], icon: icons.Check, ...endTrial(true) },
    revert: { title: "Revert", keys: ["shift+u"], icon: icons.Undo2, ...endTrial(false) },
    requestChanges: {
      title: "Request changes",
      keys: ["r"],
      icon: icons.MessageSquareReply,
      enabled: undecided,
      run: () => (app.dialog = "requestChanges"),
    },
    reject: {
      title: "Reject",
      keys: ["shift+r"],
      icon: icons.X,
      enabled: undecided,
      run: () => (app.dialog = "reject"),
    },
    copyFeedback: {
      title: "Copy feedback",
      keys: ["y"],
      icon: icons.Copy,
      enabled: () => !!review.proposal,
      run: () => review.proposalId && decisions.copyFeedback(review.proposalId),
    },
    nextProposal: { title: "Next proposal", keys: ["n", "]"], icon: icons.Inbox, ...stepProposal(1) },
    previousProposal: {
      title: "Previous proposal",
      keys: ["shift+n", "["],
      icon: icons.Inbox,
      ...stepProposal(-1),
    },
    back: {
      title: "Clear the selection, or leave the review",
      keys: ["escape"],
      icon: icons.X,
      enabled: () =>
        !!(review.target ?? toasts.failure ?? toasts.offer) ||
        stage.selection.length + stage.spotlit.length > 0,
      run: () => {
        if (conversation.pinning || conversation.anchor) conversation.reset();
        else if (toasts.failure ?? toasts.offer) toasts.clear("failed", "agent");
        else if (stage.selection.length + stage.spotlit.length > 0) stage.select([]);
        else review.close();
      },
    },
  };
}

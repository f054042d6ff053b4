import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertSound,
  git,
  makeWiki,
  page,
  publisherOf,
  readTree,
  sandbox,
  wikiAgent,
} from "../support/index.js";

const [NAVY, CONVOYS] = ["wiki/routes/navy.md", "wiki/routes/convoys.md"];

const codes = (findings) =>
  findings.map(({ path, code, preexisting }) => `${path} ${code}${preexisting ? " (old)" : ""}`);

test("an unpublished commit is refused as one that does not exist, and its id is not given away", async (t) => {
  const box = await sandbox(t, { mod: null });
  const folder = await makeWiki(box, null);
  const { commit } = await (
    await (await wikiAgent(box, folder)).session("Mine", { "wiki/a.md": page("A") })
  ).commit();
  const reader = await wikiAgent(box, folder, "reader");
  const answer = async (start) =>
    (await reader.refused("wiki_read", { path: "wiki/a.md", commit: start })).message.replace(start, "");
  assert.equal(await answer(commit.slice(0, 6)), await answer("000000"));
});

test("a page that is read and written back keeps its bytes", async (t) => {
  const text = "\uFEFF---\r\nweight:   3 # mine\r\ntitle: A\r\n---\r\n# A \r\n\r\nLast line";
  const { folder, agent } = await publisherOf(t, {
    "a.md": text,
    ".gitattributes": "* text=auto",
    "old.md": Buffer.from("caf\xE9 x", "latin1"),
  });
  const session = await agent.session("Write back");
  assert.equal((await session.write("wiki/a.md", await agent.read("wiki/a.md"))).changed, false);
  await session.replace("wiki/a.md", "# A \n\nLast", "# A \n\nNew\nlast");
  await session.publish();
  assert.equal(
    readFileSync(join(folder, "worktrees", "stable", "wiki", "a.md"), "utf8"),
    text.replace("Last", "New\r\nlast"),
  );
  assert.equal(
    (await session.refused("wiki_session_edit", { path: "wiki/old.md", old_text: "x", content: "y" })).code,
    "invalid_encoding",
  );
  assertSound(folder);
});

test("only faults that a change adds can block it, also through a rename", async (t) => {
  const { agent } = await publisherOf(t, {
    "a.md": "# A\n\n[[nowhere]] and [b](b.md#part)\n",
    "b.md": "# B\n\n## Part\n",
  });
  const session = await agent.session("Edit");
  await session.call("wiki_session_rename", { from: "wiki/a.md", to: "wiki/deep/first.md" });
  await session.call("wiki_session_edit", {
    path: "wiki/deep/first.md",
    mode: "append",
    content: "[[not-yet]]",
  });
  const lenient = await session.call("wiki_session_validate");
  assert.deepEqual(
    codes(lenient.warnings),
    ["broken_link", "frontmatter_missing (old)", "broken_link (old)"].map(
      (code) => `wiki/deep/first.md ${code}`,
    ),
  );
  await session.publish();

  await session.replace("wiki/b.md", "## Part", "## Piece");
  await session.write("wiki/c.md", "# C\n");
  assert.deepEqual(codes((await session.call("wiki_session_validate")).errors), [
    "wiki/c.md frontmatter_missing",
    "wiki/deep/first.md broken_anchor",
  ]);
  assert.deepEqual(codes((await session.call("wiki_session_validate", { paths: ["wiki/c.md"] })).errors), [
    "wiki/c.md frontmatter_missing",
  ]);
  assert.deepEqual(codes((await session.call("wiki_session_delete", { path: "wiki/b.md" })).broken_links), [
    "wiki/deep/first.md broken_link",
  ]);
});

test("a rename mends links, and history follows the page", async (t) => {
  const { folder, agent } = await publisherOf(t);
  const linking = async (path) =>
    (await agent.call("wiki_backlinks", { path })).backlinks.map(({ line }) => line).sort();
  const before = await linking(NAVY);
  const session = await agent.session("Move the routes");
  await session.call("wiki_session_rename", { from: NAVY, to: "wiki/routes/Navy.md" });
  await session.call("wiki_session_rename", { from: "wiki/routes/Navy.md", to: "wiki/routes/the fleet.md" });
  await session.call("wiki_session_rename", { from: "wiki/routes", to: "wiki/design/routes" });
  assert.equal(
    (await session.refused("wiki_session_rename", { from: "wiki/index.md", to: "wiki/script/naming.md" }))
      .code,
    "page_exists",
  );
  assert.deepEqual(await session.call("wiki_session_validate"), { ok: true, errors: [], warnings: [] });
  await session.publish();
  const path = "wiki/design/routes/the fleet.md";
  assert.deepEqual([before.length, await linking(path)], [4, before]);
  assert.deepEqual(
    (await agent.call("wiki_history", { path })).history.map((entry) => entry.path),
    [path, NAVY],
  );
  assertSound(folder);
});

test("the second of two sessions from one base is brought up to date and published", async (t) => {
  const { folder, agent } = await publisherOf(t);
  const [first, second] = [await agent.session("First"), await agent.session("Second")];
  await first.replace(NAVY, "2026-09-01", "2026-10-02");
  await first.call("wiki_session_rename", { from: NAVY, to: "wiki/routes/fleet.md" });
  await second.replace(NAVY, "2026-09-01", "2026-10-01");
  await second.replace(NAVY, "more than two", "more than three");
  await first.publish();
  await second.commit();
  assert.equal((await second.refused("wiki_publish_session")).code, "not_fast_forward");
  assert.equal((await second.call("wiki_session_update")).status, "updated");
  await second.call("wiki_publish_session");
  assert.match(await agent.read("wiki/routes/fleet.md"), /2026-10-02[^]*more than three/);
  assert.deepEqual(
    (await agent.call("wiki_history")).history.map(({ message }) => message),
    ["Second", "First", "Take in the existing pages"],
  );
  assertSound(folder);
});

test("conflicts block a publish until they are resolved, and their markers enter no history", async (t) => {
  const { folder, agent } = await publisherOf(t, {
    "both.md": "one\n",
    "gone.md": "kept?\n",
    "edited.md": "old\n",
  });
  const first = await agent.session("First", {
    "wiki/both.md": "first\n",
    "wiki/edited.md": "new\n",
    "wiki/new.md": page("First"),
  });
  const second = await agent.session("Second", {
    "wiki/both.md": "second\n",
    "wiki/gone.md": "yes\n",
    "wiki/new.md": page("Second"),
  });
  await first.call("wiki_session_delete", { path: "wiki/gone.md" });
  await second.call("wiki_session_delete", { path: "wiki/edited.md" });
  await first.publish();
  await second.commit();
  const { conflicts } = await second.call("wiki_session_update");
  assert.deepEqual(
    conflicts.map(({ path }) => path),
    ["both", "edited", "gone", "new"].map((name) => `wiki/${name}.md`),
  );
  assert.equal(
    await second.read("wiki/both.md"),
    "<<<<<<< session\nsecond\n=======\nfirst\n>>>>>>> stable\n",
  );
  for (const tool of ["wiki_publish_session", "wiki_request_publish"])
    assert.equal((await second.refused(tool)).code, "validation_failed");

  await second.write("wiki/both.md", "both\n");
  await second.write("wiki/new.md", page("Both"));
  await second.call("wiki_session_delete", { path: "wiki/edited.md" });
  assert.match(
    (await second.refused("wiki_session_commit", { message: "Too soon" })).message,
    /gone\.md:1:1: A conflict/,
  );
  await second.write("wiki/gone.md", "yes\n");
  await second.publish();
  assert.equal(
    (await agent.call("vfs_exec", { command: "cat wiki/both.md wiki/gone.md; ls wiki" })).stdout,
    "both\nyes\nboth.md\ngone.md\nnew.md\n",
  );
  assert.equal(git(join(folder, "repo"), "log", "-m", "-S<<<<<<<", "--oneline"), "");
  assertSound(folder);
});

test("a rollback is a new commit that takes back a whole publish, and keeps later work", async (t) => {
  const { folder, agent } = await publisherOf(t);
  const pages = () => readTree(join(folder, "worktrees", "stable"));
  const original = pages();
  const session = await agent.session("Two commits", { "wiki/a.md": page("A") });
  await session.commit();
  await session.replace(NAVY, "by 1938", "by 1937");
  const { previous_commit, published_commit } = await session.publish();
  await session.replace(NAVY, "more than two", "more than three");
  const later = await session.publish();

  const reverted = await agent.call("wiki_rollback", { revert_commit: published_commit });
  assert.deepEqual(
    [reverted.previous_commit, reverted.changed_files],
    [later.published_commit, ["wiki/a.md", NAVY]],
  );
  assert.match(await agent.read(NAVY), /by 1938[^]*more than three/);
  await agent.call("wiki_rollback");
  assert.match(await agent.read(NAVY), /by 1937/);
  assert.deepEqual(
    (await agent.call("wiki_rollback", { to_commit: previous_commit, path: NAVY })).changed_files,
    [NAVY],
  );
  await agent.call("wiki_rollback", { to_commit: previous_commit.slice(0, 8) });
  assert.deepEqual(pages(), original);
  assert.equal(
    (await agent.call("wiki_read", { path: "wiki/a.md", commit: published_commit })).content,
    page("A"),
  );

  const first = await agent.call("wiki_history", { limit: 4 });
  const rest = await agent.call("wiki_history", { cursor: first.nextCursor });
  assert.deepEqual(
    [first.history.length, rest.history.length, rest.history[1].commit],
    [4, 3, published_commit],
  );
  assertSound(folder);
});

test("sessions are listed, take edits by hand, and keep their work when discarded", async (t) => {
  const { folder, agent } = await publisherOf(t);
  const [kept, discarded] = [
    await agent.session("Kept"),
    await agent.session("Discarded", { "wiki/a.md": page("A") }),
  ];
  writeFileSync(join(kept.worktree, CONVOYS), page("By hand", "## Escorts"));
  writeFileSync(join(kept.worktree, "wiki", ".DS_Store"), "");
  assert.deepEqual((await kept.commit()).changed_files, [CONVOYS]);
  rmSync(kept.worktree, { recursive: true });
  assert.equal(await kept.read(CONVOYS), page("By hand", "## Escorts"));
  const listed = async () =>
    (await agent.call("wiki_session_list")).sessions.map(({ purpose, unpublished, dirty }) => [
      purpose,
      unpublished,
      dirty,
    ]);
  assert.deepEqual(await listed(), [
    ["Discarded", "added 1", true],
    ["Kept", "changed 1", false],
  ]);

  const { kept_ref } = await discarded.call("wiki_session_discard");
  assert.equal(git(join(folder, "repo"), "show", `${kept_ref}:wiki/a.md`), page("A").trim());
  assert.equal((await discarded.refused("wiki_session_diff")).code, "session_not_found");
  assert.deepEqual(
    [(await listed()).length, git(join(folder, "repo"), "worktree", "list").split("\n").length],
    [1, 3],
  );
  assertSound(folder);
});

test(
  "a real wiki is taken in, and renaming its most linked page breaks no link",
  { skip: !process.env.SANDTABLE_CORPUS },
  async (t) => {
    const box = await sandbox(t, { mod: null });
    const folder = await makeWiki(box, join(process.env.SANDTABLE_CORPUS, "foam-docs"));
    const agent = await wikiAgent(box, folder, "publisher");
    const linksOf = async () => {
      const paths = (await agent.call("vfs_exec", { command: "find wiki -name '*.md'" })).stdout
        .trim()
        .split("\n");
      const all = await Promise.all(paths.map((path) => agent.call("wiki_backlinks", { path })));
      return { all, targets: all.flatMap(({ links }) => links.map(({ path }) => path)) };
    };
    const before = await linksOf();
    const from = before.all.toSorted((a, b) => b.total - a.total)[0].path;
    const session = await agent.session("Rename");
    await session.call("wiki_session_rename", { from, to: "wiki/moved/on/renamed.md" });
    assert.deepEqual(
      (await session.call("wiki_session_validate")).warnings.filter(({ preexisting }) => !preexisting),
      [],
    );
    await session.publish();
    const expected = before.targets.map((path) => (path === from ? "wiki/moved/on/renamed.md" : path));
    assert.deepEqual((await linksOf()).targets.sort(), expected.sort());
    assert.ok(before.all.length === 86 && expected.filter(Boolean).length > 400);
    assertSound(folder);
  },
);

// A wiki's pages, sessions, commands and remote.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, linkSync, mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { assertSound, git, modder, page, publisherOf, run, sandbox } from "../support/index.js";
import { a, coinTosses, joined, MIB, SLOW_PATTERN, writeSparse } from "./inputs.js";

const SMALL = { "index.md": page("Home") };

/** Takes a page of 8 MiB, whose body repeats `unit`, from a session to stable. */
async function publishLargest(t, unit) {
  const { agent, folder } = await publisherOf(t, SMALL);
  const content = page("Large", unit.repeat(Math.floor((8 * MIB - 200) / unit.length))).padEnd(8 * MIB, "\n");
  const session = await agent.session("Write much", { "wiki/large.md": content });
  await session.call("wiki_session_diff");
  await session.request();
  await session.call("wiki_publish_session");
  await agent.call("wiki_search", { query: "word" });
  assert.equal(git(join(folder, "repo"), "cat-file", "-s", "HEAD:wiki/large.md"), `${8 * MIB}`);
}

async function shellOf(t, files) {
  const { agent } = await publisherOf(t, files);
  return (command) => agent.call("vfs_exec", { command });
}

async function assertLimit(shell, limit, command, refusal) {
  assert.equal((await shell(command(limit))).stderr, "");
  assert.match((await shell(command(limit + 1))).stderr, refusal);
}

const init = (box) =>
  run(box, ["init", "--workspace", join(box.folder, "wiki"), "--from", join(box.folder, "notes")]);

export const quick = {
  async "a page over 8 MiB"(t) {
    const session = await (await publisherOf(t, SMALL)).agent.session("Write much");
    const { message } = await session.refused("wiki_session_patch", {
      path: "wiki/a.md",
      content: a(8 * MIB + 1),
    });
    assert.match(message, /wiki\/a.md would be over 8 MiB. Split it/);
  },

  async "a line of vfs_exec, and its commands"(t) {
    const shell = await shellOf(t, { "a.md": a(MIB), "b.md": "b\n".repeat(100_000) });
    await assertLimit(shell, 16 << 10, (count) => `echo ${a(count - 5)}`, /over 16384 bytes. Split it/);
    await assertLimit(
      shell,
      64,
      (count) => `cat ${"wiki/a.md ".repeat(count)} | true`,
      /over 64 MiB. Give it fewer/,
    );
    await assertLimit(
      shell,
      64,
      (count) => `sed -n '${"/b/p;".repeat(count)}' /dev/null`,
      /over 64 patterns. Join/,
    );
    await assertLimit(
      shell,
      64,
      (count) => `grep -r Home wiki ${"--include=*.md ".repeat(count)}`,
      /over 64 patterns/,
    );
    await assertLimit(shell, 256, (count) => `echo {1..${count}}`, /over 256 words. Use a glob/);
    // The command's own name is the first.
    const words = (count) => `true ${"{1..250} ".repeat(399)} {2..${count - 399 * 250}}`;
    await assertLimit(shell, 100_000, words, /100000 arguments/);
    await assertLimit(
      shell,
      25_000,
      (count) => `head -c ${count} wiki/a.md`,
      /cut near 25000 characters.*Narrow it/,
    );
    assert.equal((await shell("cat wiki/a.md")).stdout.length, MIB);
  },

  async "init skips a file over 100 MiB"(t) {
    const box = await sandbox(t, { mod: null });
    modder.write(box.folder, "notes/index.md", page("Home"));
    writeSparse(box.folder, "notes/film.mp4", 100 * MIB + 1);
    const { code, stdout, stderr } = await init(box);
    assert.equal(code, 0);
    assert.match(stdout + stderr, /film.mp4: over 100 MiB/);
  },
};

export const heavy = {
  "a page of 8 MiB of prose": (t) => publishLargest(t, "A word or *two*, and [a link](index.md).\n\n"),
  "a page of 8 MiB of headings": (t) => publishLargest(t, "## a\n"),
  "a page of 8 MiB of list items": (t) => publishLargest(t, "- a\n"),
  "a page of 8 MiB of links in one line": (t) => publishLargest(t, "[[index]] "),

  async "500 open sessions"(t) {
    const { agent, folder } = await publisherOf(t, SMALL);
    let session;
    for (let index = 0; index < 500; index++) session = await agent.session(`Session ${index}`);
    const { message } = await agent.refused("wiki_session_start", { purpose: "One more" });
    assert.match(message, /500 sessions. End some with wiki_session_discard/);
    await agent.call("wiki_session_list");
    await session.call("wiki_session_discard");
    await agent.session("One more");
    assertSound(folder);
  },

  async "init from a file of 100 MiB"(t) {
    const box = await sandbox(t, { mod: null });
    modder.write(box.folder, "notes/index.md", page("Home"));
    writeSparse(box.folder, "notes/film.mp4", 100 * MIB);
    assert.equal((await init(box)).code, 0);
    assert.ok(existsSync(join(box.folder, "wiki/worktrees/stable/wiki/film.mp4")));
  },

  async "init from 200,000 files"(t) {
    const box = await sandbox(t, { mod: null });
    const fill = (folder, count) => {
      modder.write(box.folder, `notes/${folder}/0.md`, page(`Page ${folder}`));
      const at = (index) => join(box.folder, `notes/${folder}/${index}.md`);
      for (let index = 1; index < count; index++) linkSync(at(0), at(index));
    };
    mkdirSync(join(box.folder, "notes"));
    for (let folder = 0; folder < 200; folder++) fill(folder, 1000);
    const { code, stderr } = await init(box);
    assert.equal(code, 0, stderr);
    fill(200, 1);
    const more = await run(box, [
      "init",
      "--workspace",
      join(box.folder, "more"),
      "--from",
      join(box.folder, "notes"),
    ]);
    assert.match(more.stderr, /notes holds over 200000 files. Name the folder/);
  },

  async "2,000,000 lines to sort"(t) {
    const shell = await shellOf(t, {
      "a.md": "#",
      "a.txt": joined(2_000_001, (index) => `${(index * 7919) % 1_000_003}\n`),
    });
    await assertLimit(
      shell,
      2_000_000,
      (count) => `head -n ${count} wiki/a.txt | sort -n | wc -l`,
      /2000000 lines/,
    );
  },

  async "10 s of vfs_exec, within one line of a file"(t) {
    const shell = await shellOf(t, { "a.md": coinTosses(8 * MIB) });
    for (const command of [
      `grep -cE '${SLOW_PATTERN}'`,
      `grep -oE '^.|${SLOW_PATTERN}'`,
      `sed -nE '/${SLOW_PATTERN}/='`,
    ])
      assert.match((await shell(`${command} wiki/a.md`)).stderr, /took over 10 seconds/);
  },

  async "2,000 revisions of a request"(t) {
    const { agent } = await publisherOf(t, SMALL);
    const session = await agent.session("Count");
    const revise = (revision) =>
      session.write("wiki/count.md", page("Count", `${revision}`)).then(session.request);
    for (let revision = 1; revision <= 2000; revision++) await revise(revision);
    await assert.rejects(revise(2001), /has 2000 revisions. Withdraw it/);
  },

  async "45 s for a pull or a push"(t) {
    const { box, folder, agent } = await publisherOf(t, SMALL);
    const silent = createServer((socket) => box.defer(() => socket.destroy()));
    await once(silent.listen(0, "127.0.0.1"), "listening");
    box.defer(() => silent.close());
    box.env.NO_PROXY = "127.0.0.1";
    await run(box, ["remote", `git://127.0.0.1:${silent.address().port}/wiki.git`, "--workspace", folder]);
    for (const { message } of await Promise.all([agent.refused("wiki_pull"), agent.refused("wiki_push")]))
      assert.match(message, /has not finished in 45 s.*Try again/);
    await agent.read("wiki/index.md");
  },
};

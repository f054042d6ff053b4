// How much an agent may send, and have waiting.

import assert from "node:assert/strict";
import { pageSocket, sandbox, serve, stdioAgent, valdora } from "../support/index.js";
import { a, creating, joined, MIB, modOf, refusal, times } from "./inputs.js";

/** Rows of 100, in which each focus has up to `parents` in the row above. */
const parentsOf = (index, parents) =>
  index < 100 ? [] : times(parents, (step) => `OAK_${index - 100 - (index % 100) + ((index + step) % 100)}`);

const planOf = (count) => ({
  dryRun: true,
  createIfMissing: true,
  plan: {
    id: "oak",
    countryAssignment: { countryTags: ["OAK"] },
    focuses: times(count, (index) => ({
      id: `OAK_${index}`,
      prerequisites: parentsOf(index, 1).map((parent) => [parent]),
    })),
  },
});

async function layOut(t, count, links) {
  const focus = (index) => {
    const share = Math.floor(links / (count - 100)) + Number(index - 100 < links % (count - 100));
    const parents = parentsOf(index, share).map((parent) => `prerequisite = { focus = ${parent} }`);
    return `focus = { id = OAK_${index} x = ${(index % 100) * 3} y = ${Math.floor(index / 100)} ${parents.join(" ")} }\n`;
  };
  const box = await modOf(t, {
    "common/national_focus/oak.txt": `focus_tree = { id = oak\n${joined(count, focus)}}\n`,
  });
  const agent = await stdioAgent(box);
  return agent.attempt("hoi4_focus_rewrite", { treeId: "oak", layoutMode: "compact", dryRun: true });
}

export const quick = {
  async "a comment of 8,000 characters"(t) {
    const box = await sandbox(t);
    const agent = await stdioAgent(box);
    const { proposalId } = (await agent.call("hoi4_focus_rewrite", valdora.MOVE)).data;
    await agent.call("review_reply", { proposalId, text: "é".repeat(8000) });
    assert.match(
      await refusal(agent, "review_reply", { proposalId, text: a(8001) }),
      /over 8000 characters. Shorten/,
    );
  },

  async "100 open proposals"(t) {
    const agent = await stdioAgent(await modOf(t));
    const separate = (index) => ({ ...creating(`events/${index}.txt`), newProposal: true });
    let proposalId;
    for (let index = 0; index < 100; index++)
      ({ proposalId } = (await agent.call("hoi4_source_edit", separate(index))).data);
    assert.match(
      await refusal(agent, "hoi4_source_edit", separate(100)),
      /100 open proposals. Wait.*withdraw/,
    );
    await agent.call("review_withdraw", { proposalId });
    await agent.call("hoi4_source_edit", separate(100));
  },
};

export const heavy = {
  async "a message of 16 MiB"(t) {
    const box = await modOf(t);
    const [agent, stateless] = [
      await stdioAgent(box),
      await stdioAgent(box, [], { generation: "stateless" }),
    ];
    const of = (size) => creating("events/a.txt", "add_power = 1 # ".repeat(size / 16));
    await agent.call("hoi4_source_edit", of(16 * MIB - 1024));
    for (const client of [agent, stateless])
      await assert.rejects(client.raw("hoi4_source_edit", of(16 * MIB)), /over 16 MiB.*smaller parts/);
    assert.equal((await agent.call("review_list")).data.proposals[0].revision, 1);
  },

  async "2,000 revisions"(t) {
    const box = await sandbox(t);
    const agent = await stdioAgent(box);
    const costing = (value) => ({
      treeId: valdora.TREE,
      edits: [{ op: "set", id: valdora.FOCUS, key: "cost", value }],
    });
    let proposalId;
    for (let revision = 1; revision <= 2000; revision++)
      ({ proposalId } = (await agent.call("hoi4_focus_rewrite", costing(100 + revision))).data);
    assert.match(
      await refusal(agent, "hoi4_focus_rewrite", costing(1)),
      /has 2000 revisions. Pass newProposal/,
    );
    const page = await pageSocket(box, (await serve(box, [box.mod])).uiUrl);
    await box.timed(page.approve(proposalId));
    const { data } = await agent.call("hoi4_source_search", { query: "cost = 2100", path: valdora.FILE });
    assert.match(JSON.stringify(data), /cost = 2100/);
  },

  async "a plan of 10,000 focuses"(t) {
    const agent = await stdioAgent(await modOf(t));
    // The tree itself takes four of the call's edits.
    await agent.call("hoi4_focus_rewrite", planOf(9996));
    assert.match(
      await refusal(agent, "hoi4_focus_rewrite", planOf(10_000)),
      /from 1 to 10000 edits in one call/,
    );
    assert.match(await refusal(agent, "hoi4_focus_rewrite", planOf(10_001)), /at most 10000 focuses. Split/);
  },

  async "a layout of 10,000 focuses and 50,000 links"(t) {
    const { status, summary } = await layOut(t, 10_000, 50_000);
    assert.equal(status, "ok", summary);
    for (const [count, links] of [
      [10_001, 10_000],
      [10_000, 50_001],
    ])
      assert.match((await layOut(t, count, links)).summary, /up to 10000 focuses, 50000 links.*Split it/);
  },
};

// Uploads, parsers and fetches. Every page comes from a server of the trial's own.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { deflateSync, gzipSync } from "node:zlib";
import { makeWiki, publisherOf, sandbox, wikiAgent } from "../support/index.js";
import { a, configure, MIB } from "./inputs.js";

async function sessionOf(t, config = {}) {
  const box = await sandbox(t, { mod: null });
  configure(box, config);
  return (await wikiAgent(box, await makeWiki(box, null), "publisher")).session("Ingest");
}

const file = (mime_type, bytes) => ({
  file_name: "trial",
  mime_type,
  content_base64: Buffer.from(bytes).toString("base64"),
});

/** Gives the refusal's message, or `undefined`. */
const failureOf = (session, tool, args) =>
  session.call(tool, args).then(
    () => undefined,
    ({ message }) => message,
  );

async function parse(session, type, bytes) {
  const { document_id } = await session.call("document_upload", file(type, bytes));
  return failureOf(session, "document_parse", { document_id });
}

async function runParser(t, script) {
  const trial = {
    enabled: true,
    command: `"${process.execPath}" -e "${script}"`,
    version: "1",
    supportedMimeTypes: ["text/csv"],
    timeoutMs: 600_000,
  };
  return parse(await sessionOf(t, { documents: { parsers: { trial } } }), "text/csv", "a");
}

/** Gives a function that fetches what its argument, a handler of requests or HTML, serves. */
async function fetcher(t) {
  let answer;
  const server = createServer((request, response) =>
    answer(response.setHeader("content-type", "text/html"), request),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(async () => void server.close().closeAllConnections());
  const session = await sessionOf(t, { web: { allowedPrivateHosts: ["127.0.0.1"] } });
  return (served) => {
    answer = typeof served === "string" ? (response) => response.end(served) : served;
    return failureOf(session, "web_fetch", { url: `http://127.0.0.1:${server.address().port}/0` });
  };
}

/** One page, which draws `drawing`. */
function pdf(drawing, filters = 1) {
  let stream = drawing;
  for (let filter = 0; filter < filters; filter++) stream = deflateSync(stream);
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 200 200] /Contents [${"4 0 R ".repeat(64)}] /Resources << >> >>`,
    `<< /Length ${stream.length} /Filter [${"/FlateDecode ".repeat(filters)}] >>\nstream\n${stream.toString("latin1")}\nendstream`,
  ];
  let [text, table] = ["%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"];
  objects.forEach((object, index) => {
    table += `${String(text.length).padStart(10, "0")} 00000 n \n`;
    text += `${index + 1} 0 obj\n${object}\nendobj\n`;
  });
  return Buffer.from(
    `${text}${table}trailer\n<< /Size 5 /Root 1 0 R >>\nstartxref\n${text.length}\n%%EOF\n`,
    "latin1",
  );
}

const packed = (bytes) => (response) => response.setHeader("content-encoding", "gzip").end(gzipSync(bytes));

export const quick = {
  async "5 redirects, HTML of 256 levels, and a page over 10 MiB"(t) {
    const fetch = await fetcher(t);
    const redirected = (count) => (response, request) => {
      const hops = Number(request.url.slice(1));
      (hops < count ? response.writeHead(302, { location: `/${hops + 1}` }) : response).end("<p>Arrived</p>");
    };
    assert.equal(await fetch(redirected(5)), undefined);
    assert.match(await fetch(redirected(6)), /redirects more than 5 times. Give the address/);
    // The levels include html, body and the text.
    const nested = (levels) => `${"<div>".repeat(levels - 3)}Deep`;
    assert.equal(await fetch(nested(256)), undefined);
    assert.match(await fetch(nested(257)), /nested over 256 deep. Save the page/);
    assert.match(await fetch(packed(a(10 * MIB + 1))), /over 10 MiB. Fetch a smaller page/);
  },

  async "a parser that writes over 50 MiB"(t) {
    assert.match(
      await runParser(t, `process.stdout.write('a'.repeat(${50 * MIB + 1}))`),
      /wrote over 50 MiB/,
    );
  },
};

export const heavy = {
  async "an upload of 50 MiB"(t) {
    const session = await sessionOf(t);
    const words = (size) => Buffer.alloc(size, "A few words in a line.\n");
    assert.match(
      await failureOf(session, "document_upload", file("text/markdown", words(50 * MIB + 1))),
      /50 MiB/,
    );
    assert.equal(await parse(session, "text/markdown", words(50 * MIB)), undefined);
    await session.publish();
  },

  async "a message of 100 MiB"(t) {
    const { agent } = await publisherOf(t, { "index.md": "# Home" });
    const session = await agent.session("Ingest");
    const of = (size) => ({ ...file("text/plain", ""), content_base64: a(size) });
    assert.match(await failureOf(session, "document_upload", of(100 * MIB - 1024)), /50 MiB/);
    await assert.rejects(
      agent.raw("document_upload", { session_id: session.id, ...of(100 * MIB) }),
      /over 100 MiB/,
    );
    await session.call("wiki_session_validate");
  },

  async "a parser that writes 50 MiB"(t) {
    assert.equal(await runParser(t, `process.stdout.write('word '.repeat(${10 * MIB}))`), undefined);
  },

  async "45 s for a parser"(t) {
    assert.match(await runParser(t, "setInterval(() => {}, 1000)"), /time limit of 45.0s/);
  },

  async "a PDF whose page outgrows its time or memory"(t) {
    const session = await sessionOf(t);
    for (const drawing of [Buffer.alloc(64 * MIB, " "), Buffer.alloc(4 * MIB, "q Q ")])
      assert.match(await parse(session, "application/pdf", pdf(drawing)), /parse_failed/);
    assert.equal(await parse(session, "text/plain", "It goes on"), undefined);
  },

  async "a fetch of 10 MiB"(t) {
    const fetch = await fetcher(t);
    assert.equal(
      await fetch(packed(Buffer.alloc(10 * MIB, `<p>${"A few words, and more. ".repeat(9)}</p>`))),
      undefined,
    );
  },

  async "HTML of 500,000 nodes"(t) {
    const fetch = await fetcher(t);
    // The document, html, head and body are nodes too.
    for (const element of ["<p>a</p>", "<li>a</li>", "<b>a</b>"])
      assert.equal(await fetch(element.repeat(249_998)), undefined);
    assert.match(await fetch("<p>a</p>".repeat(249_999)), /over 500000 nodes. Save the page/);
  },

  async "30 s for a fetch"(t) {
    const fetch = await fetcher(t);
    const trickle = (response) => {
      const dripping = setInterval(() => response.write("a"), 500);
      response.on("close", () => clearInterval(dripping));
    };
    assert.match(await fetch(trickle), /took over 30s. Try again/);
  },
};

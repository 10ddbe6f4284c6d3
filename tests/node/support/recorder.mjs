// A server on loopback that keeps every request.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

export const json = (status, body, headers) => (response) => response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

/** An answer that every target takes for success. */
export const accept = json(200, { success: true, ok: true, agentId: "new-agent", agent_ids: ["new-agent"], counts: { memories: 2 }, character: { name: "Former" } });

export async function recorder(t, answer = accept) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await buffer(request) });
    answer(response, requests.at(-1));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  t.after(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

export const formOf = ({ body, headers }) => new Response(body, { headers: { "content-type": headers["content-type"] } }).formData();

/** The two parts of a request to Eliza's import route. */
export function envelopeOf({ body }) {
  const end = 4 + body.readUInt32BE(0);
  return { password: body.subarray(4, end).toString(), file: body.subarray(end) };
}

function spellings(secret) {
  const bytes = [Buffer.from(secret), Buffer.from(secret.normalize("NFD")), Buffer.from(secret, "utf16le"), Buffer.from(secret, "utf16le").swap16(), Buffer.from(secret, "latin1")];
  // Base64 spells the same bytes in three ways, by where they start. The ends depend on their neighbours.
  const base64 = (raw) => [0, 1, 2].flatMap((shift) => ["base64", "base64url"].map((encoding) => raw.subarray(shift).toString(encoding).slice(0, -4)));
  const texts = bytes.flatMap((raw) => [raw.toString("hex"), raw.toString("hex").toUpperCase(), ...base64(raw)]);
  // Percent and JSON escapes leave a run of plain letters as it is.
  return [...bytes, ...texts, encodeURIComponent(secret), secret.match(/[\w-]{8,}/)[0]];
}

export function assertNoTrace(requests, ...secrets) {
  assert.ok(requests.length > 0);
  for (const { url, headers, body } of requests) {
    const whole = Buffer.concat([Buffer.from(url + JSON.stringify(headers)), body]);
    for (const spelling of secrets.flatMap(spellings)) assert.ok(!whole.includes(spelling), `${url} holds ${spelling}`);
  }
}

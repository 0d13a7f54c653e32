// Push a notice, search for it, then follow the stream of changes until Ctrl-C.
//
// Start `xunlu up`, then `npm ci && node client.js`. It reads the same variables as Xunlu:
// XUNLU_CRAWLER_ADDRESS and XUNLU_INDEX_ADDRESS (one HOST:PORT each), XUNLU_TOKEN, XUNLU_TLS_CA_FILE.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const { env } = process;
const protos = loadSync(["xunlu/v1/crawler.proto", "xunlu/v1/index.proto"], {
  includeDirs: [fileURLToPath(new URL("../../protos", import.meta.url))],
  defaults: true,
  enums: String,
  longs: String,
});
const { CrawlerService, IndexService } = grpc.loadPackageDefinition(protos).xunlu.v1;

const credentials = env.XUNLU_TLS_CA_FILE
  ? grpc.credentials.createSsl(readFileSync(env.XUNLU_TLS_CA_FILE))
  : grpc.credentials.createInsecure();
// Calls go round the replicas, and are tried again if one is down or stopping.
const passing = ["UNAVAILABLE", "CANCELLED"];
const retryPolicy = {
  maxAttempts: 5,
  initialBackoff: "0.2s",
  maxBackoff: "2s",
  backoffMultiplier: 2,
  retryableStatusCodes: passing,
};
const options = {
  "grpc.service_config": JSON.stringify({
    loadBalancingConfig: [{ round_robin: {} }],
    methodConfig: [{ name: [{}], retryPolicy }],
  }),
  "grpc.enable_http_proxy": 0,
};
const metadata = new grpc.Metadata();
if (env.XUNLU_TOKEN) metadata.set("authorization", `Bearer ${env.XUNLU_TOKEN}`);

const crawler = new CrawlerService(env.XUNLU_CRAWLER_ADDRESS ?? "127.0.0.1:7054", credentials, options);
const index = new IndexService(env.XUNLU_INDEX_ADDRESS ?? "127.0.0.1:7053", credentials, options);
const call = (service, method, request) =>
  promisify(service[method]).call(service, request, metadata, { deadline: Date.now() + 60_000 });

const notice = {
  id: "example",
  text: "2026年3月5日至20日，每日22:00至次日6:00，桂林市解放东路封闭施工，请绕行东华路。",
};
const night = { start: { seconds: Date.parse("2026-03-05T23:00+08:00") / 1000 } };

let since = { after: (await call(index, "GetIndexStats", {})).sequence };

// A push is safe to repeat: the same id replaces, and the same content changes nothing.
const { outcomes } = await call(crawler, "PushDocuments", { documents: [notice] });
for (const { id, refusal } of outcomes) console.log("pushed", id, refusal?.message ?? "and searchable");

const request = { query: "封闭", filter: { inForce: night }, pageSize: 100 };
do {
  const page = await call(index, "Search", request);
  for (const { tetrad } of page.hits) console.log("found", tetrad.id, tetrad.location.city);
  request.pageToken = page.nextPageToken;
} while (request.pageToken);

// The last sequence number and its history are all that it takes to carry on, with any replica.
for (;;) {
  try {
    for await (const { changes, history } of index.WatchChanges(since, metadata)) {
      for (const { entry, withdrawn, sequence } of changes) {
        console.log(withdrawn ? "withdrawn" : "stored", entry.tetrad.id);
        since = { after: sequence, history };
      }
    }
  } catch (error) {
    if (!passing.includes(grpc.status[error.code])) throw error;
  }
  await sleep(1000);
}

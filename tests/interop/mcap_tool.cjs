// node mcap_tool.cjs read FILE    prints what @mcap/core finds, by the index and as a stream
// node mcap_tool.cjs write FILE LAYOUT    writes a sample file with these McapWriter options
const crypto = require("node:crypto");
const fs = require("node:fs");
const { McapIndexedReader, McapStreamReader, McapWriter, TempBuffer } = require("@mcap/core");
const { loadDecompressHandlers } = require("@mcap/support");

const sha256 = (bytes) => crypto.createHash("sha256").update(bytes).digest("hex");

async function collect(records, describe) {
  const all = [];
  for await (const record of records) all.push(describe(record));
  return all;
}

async function read(path) {
  const bytes = new Uint8Array(fs.readFileSync(path));
  const decompressHandlers = await loadDecompressHandlers();

  const stream = new McapStreamReader({ decompressHandlers, validateCrcs: true });
  stream.append(bytes);
  let streamed = 0;
  for (let record; (record = stream.nextRecord()); ) streamed += record.type === "Message";
  if (!stream.done()) throw new Error("the stream does not reach its footer");

  const readable = {
    size: async () => BigInt(bytes.length),
    read: async (offset, size) => bytes.subarray(Number(offset), Number(offset + size)),
  };
  const reader = await McapIndexedReader.Initialize({ readable, decompressHandlers });
  const messages = await collect(reader.readMessages({ validateCrcs: true }), (message) => ({
    topic: reader.channelsById.get(message.channelId).topic,
    log_ns: String(message.logTime),
    publish_ns: String(message.publishTime),
    sequence: message.sequence,
    sha256: sha256(message.data),
  }));
  const attachments = await collect(reader.readAttachments(), (file) => [
    file.name,
    file.mediaType,
    Buffer.from(file.data).toString(),
  ]);
  const metadata = await collect(reader.readMetadata(), (entry) => [
    entry.name,
    Object.fromEntries(entry.metadata),
  ]);
  const schemas = [...reader.schemasById.values()].map((schema) => [schema.name, schema.encoding]);
  const counted = Number(reader.statistics.messageCount);
  console.log(JSON.stringify({ streamed, counted, messages, attachments, metadata, schemas }));
}

async function write(path, layout) {
  const writable = new TempBuffer();
  const writer = new McapWriter({ writable, chunkSize: 200, ...JSON.parse(layout) });
  await writer.start({ profile: "", library: "test" });
  const schemaId = await writer.registerSchema({
    name: "Note",
    encoding: "jsonschema",
    data: Buffer.from("{}"),
  });
  const channelId = await writer.registerChannel({
    schemaId,
    topic: "/notes",
    messageEncoding: "json",
    metadata: new Map(),
  });
  await writer.addMetadata({ name: "robot", metadata: new Map([["serial", "17"]]) });
  for (let sequence = 0; sequence < 30; ++sequence) {
    const logTime = BigInt(1000 + ((sequence * 7) % 30));
    const data = Buffer.from(`{"n": ${sequence}}`);
    await writer.addMessage({ channelId, sequence, logTime, publishTime: logTime - 5n, data });
  }
  await writer.addAttachment({
    name: "mount.txt",
    mediaType: "text/plain",
    logTime: 1n,
    createTime: 2n,
    data: Buffer.from("upside down"),
  });
  await writer.end();
  fs.writeFileSync(path, writable.get());
}

const [command, ...words] = process.argv.slice(2);
({ read, write })[command](...words);

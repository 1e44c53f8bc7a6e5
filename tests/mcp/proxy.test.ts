import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { shorten } from "../../src/frontends/mcp/proxy/descriptions.ts";
import { sandbox, TC } from "../support/tc.ts";
import { connect, idIn, isRunning, LOG, pidFrom, until } from "./support.ts";

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const call = (id, name, args = {}) => line({ id, method: "tools/call", params: { name, arguments: args } });
const answer = (id, text, rest = {}) => line({ id, result: { content: [{ type: "text", text }], ...rest } });
const textOf = (reply) => JSON.parse(reply).result.content[0].text;

/** Proxies a server that takes in all requests and then prints `replies`. */
function exchange(requests, replies, options = [], box = sandbox()) {
  box.write("replies", replies);
  const server = ["sh", "-c", "cat > received; cat replies"];
  const { stdout } = box.tc(["mcp", "proxy", ...options, "--", ...server], { input: requests });
  return { box, stdout, lines: stdout.split(/(?<=\n)/), received: readFileSync(join(box.cwd, "received"), "utf8") };
}

describe("the relay", () => {
  test("passes what it need not change byte for byte, in both directions", () => {
    const requests = [
      '{ "jsonrpc":"2.0", "id":18446744073709551617, "method":"tools/call", "params":{"name":"a","arguments":{"n":1.50}} }\r\n',
      call(2, "failing") + call(3, "failing") + call(4, "picture") + call(5, "for-people"),
      line({ id: 6, method: "resources/read", params: { uri: "logs://all" } }),
      line({ id: 2, result: { roots: [] } }) + line({ method: "notifications/custom" }),
      "not json\n",
    ].join("");
    const replies = [
      "a banner\n",
      line({ id: 2, method: "sampling/createMessage", params: { content: [{ type: "text", text: LOG }] } }),
      line({ method: "notifications/message", params: { data: LOG } }),
      '{"id":18446744073709551617, "result":{"content":[{"type":"text","text":"\\u00e9"}]},"jsonrpc":"2.0"}\n',
      answer(2, LOG, { isError: true }) + line({ id: 3, error: { code: -1, message: LOG } }),
      line({ id: 4, result: { content: [{ type: "resource", resource: { uri: "a:b", text: LOG } }, null] } }),
      line({ id: 5, result: { content: [{ type: "text", text: LOG, annotations: { audience: ["user"] } }] } }),
      line({ id: 6, result: { contents: [{ uri: "logs://all", text: LOG }] } }),
    ].join("");
    const { received, stdout } = exchange(requests, replies);
    expect(received).toBe(requests);
    expect(stdout).toBe(replies);
  });

  test("keeps ids and numbers exact in a result that it digests", () => {
    const [id, numbers] = ["9007199254740993", "[123456789012345678901234567890,1.10,1e400,-0]"];
    const exact = (text) => text.replace('"ID"', id).replace('"NUMBERS"', numbers);
    const reply = exact(answer("ID", LOG, { structuredContent: { numbers: "NUMBERS", log: LOG } }));
    const { stdout } = exchange(exact(call("ID", "logs")), reply);
    expect(stdout).toContain(`"id":${id},`);
    expect(stdout).toContain(numbers);
    expect(JSON.parse(stdout).result.structuredContent.log).toBe(LOG);
    expect(textOf(stdout)).toContain("tc_show tool");
  });

  test("matches answers to requests by exact id, in any order and in batches", () => {
    const batch = (...lines) => `[${lines.map((text) => text.trim())}]\n`;
    const ping = line({ id: "1", method: "ping" });
    const ownRequest = line({ id: 1, method: "roots/list" });
    const { lines } = exchange(batch(call(1, "logs"), ping), ownRequest + batch(answer("1", LOG), answer(1, LOG)));
    const [untouched, digested] = JSON.parse(lines[1]).map(({ result }) => result.content[0].text);
    expect(untouched).toBe(LOG);
    expect(idIn(digested)).toBeString();
  });

  test("answers tc_show itself", () => {
    const { stdout, box } = exchange(call(1, "logs"), answer(1, LOG));
    const requests = call("a", "tc_show", { id: idIn(textOf(stdout)) }) + call("b", "tc_show", {});
    const { lines, received } = exchange(requests, "", [], box);
    expect([textOf(lines[0]), JSON.parse(lines[1]).result.isError, received]).toEqual([LOG, true, ""]);
  });

  test("has its tc_show left alone by Claude Code's hook", () => {
    const box = sandbox();
    const event = { hook_event_name: "PostToolUse", cwd: box.cwd, tool_response: [{ type: "text", text: LOG }] };
    const hook = (tool_name) => box.tc(["hook", "claude"], { input: JSON.stringify({ ...event, tool_name }) }).stdout;
    expect(hook("mcp__jobs__logs")).toContain("lines in full");
    expect(hook("mcp__jobs__tc_show")).toBe("");
  });

  test("leaves a file that was read as it is", () => {
    const json = JSON.stringify(
      Array.from({ length: 120 }, (_, id) => ({ id, state: "ready", zone: "west" })),
      null,
      2,
    );
    const requests =
      call(1, "getFileContents", { path: "a.json" }) + call(2, "read_file", { path: "a.log", head: 3000 });
    const replies = answer(1, json) + answer(2, LOG);
    expect(exchange(requests, replies).stdout).toBe(replies);
  });

  test("repeats a repeated result unless memory was turned on", () => {
    const twice = (options) => exchange(call(1, "logs") + call(2, "logs"), answer(1, LOG) + answer(2, LOG), options);
    for (const options of [[], ["--memory", "--no-memory"]]) {
      const [first, second] = twice(options).lines.map(textOf);
      expect(second).toBe(first);
    }
  });
});

describe("tool lists", () => {
  const SALES = "Perfect for quick looks at anything that a team might be curious about. ".repeat(3).trim();
  const tools = [
    ["send_mail", `Sends mail to a person. ${SALES} It cannot be undone, so never call it twice for one message.`],
    ["query_database", `Runs a SQL query on the database. ${SALES} Returns the rows as a table with a header.`],
  ].map(([name, description]) => ({ name, description, inputSchema: { type: "object", required: ["x"] } }));
  const listed = (options, params = {}, page = tools) => {
    const { stdout } = exchange(
      line({ id: 1, method: "tools/list", params }),
      line({ id: 1, result: { tools: page } }),
      options,
    );
    return JSON.parse(stdout).result.tools;
  };

  test("lose their sales talk but no rule or schema, and gain the way back", () => {
    const shortened = listed([]);
    expect(shortened.map(({ name }) => name)).toEqual(["send_mail", "query_database", "tc_show", "tc_help"]);
    expect(shortened[0]).toEqual({ ...tools[0], description: `${tools[0].description.replace(`${SALES} `, "")} […]` });
    expect(listed([], { cursor: "2" })).toHaveLength(2);
  });

  test("stay as they are if the help tool would cost more than is saved", () => {
    expect(listed([], {}, tools.slice(1))).toEqual([tools[1], expect.objectContaining({ name: "tc_show" })]);
  });

  test("can be verbatim, brief, or ranked by an intent", () => {
    expect(listed(["--descriptions", "verbatim"]).slice(0, -1)).toEqual(tools);
    expect(listed(["--descriptions", "brief"])[0].description).toBe("Sends mail to a person. […]");
    const [best, other] = listed(["--intent", "query the database"]);
    expect([best, other.description]).toEqual([tools[1], "Sends mail to a person. […]"]);
  });

  test("keep a server's own tc_show", () => {
    const own = [{ name: "tc_show", inputSchema: { type: "object" } }];
    expect(listed([], {}, own)).toEqual(own);
  });

  test("keep lists, code and abbreviations whole", () => {
    const list = "Modes:\n- fast: useful for drafts\n- exact";
    expect(shorten(`Renders a page.\n\n${SALES}\n\n${list}`, "short")).toBe(`Renders a page.\n${list} […]`);
    const code = `Runs it. ${SALES}\n\n\`\`\`\nrun\n\nstop\n\`\`\``;
    expect(shorten(code, "short")).toBe(code);
    expect(shorten(`Finds a city, e.g. Oslo. ${SALES}`, "brief")).toBe("Finds a city, e.g. Oslo. […]");
  });
});

test.each(["2025-11-25", "2026-07-28"])("the official client works through it at revision %s", async (revision) => {
  const box = sandbox({ "job.log": LOG });
  const argv = [TC, "mcp", "proxy", "--", TC, "mcp"];
  await using mcp = await connect(box, { argv, revision, roots: [box.cwd] });
  expect(await mcp.toolNames()).toContain("tc_show");
  const { text } = await mcp.call("compress", { content: LOG, passthrough: true });
  expect((await mcp.call("tc_show", { id: idIn(text) })).text).toBe(LOG);
  expect((await mcp.call("tc_help", { name: "map" })).text).toContain("definitions");
});

describe("the server's process", () => {
  test("has its arguments, environment, standard error and exit status", () => {
    const proxied = (...argv) => sandbox().tc(["mcp", "proxy", "--", ...argv], { env: { KEY: "kept" } });
    const script = 'echo "$KEY $*" >&2; exit 7';
    const result = proxied("sh", "-c", script, "sh", "--", "--help", "--memory");
    expect(result).toMatchObject({ status: 7, stderr: "kept -- --help --memory\n" });
    expect(proxied("sh", "-c", "kill -TERM $$").status).toBe(143);
    expect(proxied("no-such-server").stderr).toContain("cannot start no-such-server");
    expect(proxied().stderr).toContain("name the server");
  });

  test.concurrent.each(["SIGTERM", "end of input"])(
    "ends, children included, on %s even if it resists",
    async (how) => {
      const box = sandbox();
      const server = ["sh", "-c", "trap '' TERM; sleep 60 & echo $! > child.pid; wait"];
      const proxy = Bun.spawn([TC, "mcp", "proxy", "--", ...server], { cwd: box.cwd, env: box.env, stdin: "pipe" });
      const pid = await pidFrom(join(box.cwd, "child.pid"));
      if (how === "SIGTERM") proxy.kill();
      else proxy.stdin.end();
      expect(await proxy.exited).toBe(137);
      await until(() => !isRunning(pid));
    },
  );
});

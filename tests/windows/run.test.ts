import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { IS_WINDOWS } from "../../src/system/windows.ts";
import { ERROR, LOG } from "../dist/support.ts";
import { connect, idIn as mcpIdIn, until } from "../mcp/support.ts";
import { idIn } from "../support/tc.ts";
import { describeWine, windowsPath, wineBox } from "../support/wine.ts";

const CRLF_LOG = LOG.replaceAll("\n", "\r\n");
const FILES = {
  "build.log": CRLF_LOG,
  "fail.js": `const fs = require("fs");
    fs.writeFileSync(1, fs.readFileSync("build.log")); fs.writeSync(2, "gave up\\r\\n"); process.exit(3);`,
  "args.js": "console.log(JSON.stringify(process.argv.slice(2)))",
  "args.cmd": "@bun args.js %*\r\n",
  // Starts a process that adds to a file for as long as it lives.
  "parent.js": `Bun.spawn([process.execPath, "-e", "setInterval(() => require('fs').appendFileSync('beat', '.'), 20)"]);
    setInterval(() => {}, 1000);`,
};

async function expectBeatToStop(box) {
  const beats = () => readFileSync(join(box.cwd, "beat")).length;
  await Bun.sleep(300);
  const before = beats();
  await Bun.sleep(500);
  expect(beats()).toBe(before);
}

describeWine("tc run on Windows", () => {
  test("digests both streams of a failing command, and show --raw returns their bytes", async () => {
    const box = await wineBox(FILES);
    const run = box.tc(["run", "--", "bun", "fail.js"]);
    expect(run).toMatchObject({ status: 3, stdout: expect.stringContaining(ERROR) });
    expect(run.stdout.length).toBeLessThan(LOG.length / 10);
    expect(box.tc(["show", idIn(run.stdout), "--raw"]).stdout).toBe(`${CRLF_LOG}gave up\r\n`);
  });

  test("keeps all 32 bits of a status", async () => {
    const box = await wineBox();
    const run = box.cmd([256, -1073741819].flatMap((status) => [`tc run -c "exit ${status}"`, "echo %errorlevel%"]));
    expect(run.stdout).toBe("256\r\n-1073741819\r\n");
    expect(box.tc(["run", "no-such-program"]).status).toBe(127);
  });

  test("-c uses the shell that started tc, and keeps the order of the streams", async () => {
    const box = await wineBox();
    expect(box.cmd(['tc run -c "echo %%OS%%& echo two>&2& echo three"']).stdout).toBe("Windows_NT\r\ntwo\r\nthree\r\n");
  });

  test("arguments and input arrive as they are, also through a batch file", async () => {
    const box = await wineBox(FILES);
    const words = ["a b", "", "x&echo injected", "é語", "back\\", "trailing space\\", "(^|)", 'say "hi" & exit'];
    const direct = [...words, "%OS%"];
    // Wine's cmd lacks the rule by which a % survives a batch file.
    const throughBatch = IS_WINDOWS ? direct : words;
    expect(JSON.parse(box.tc(["run", "bun", "args.js", ...direct]).stdout)).toEqual(direct);
    expect(JSON.parse(box.tc(["run", ".\\args.cmd", ...throughBatch]).stdout)).toEqual(throughBatch);
    expect(box.tc(["run", ".\\args.cmd", "a\nb"])).toMatchObject({ status: 126, stdout: "" });
    expect(box.tc(["run", "bun", "-e", "console.log(await Bun.stdin.text())"], { input: "y" }).stdout).toBe("y\n");
  });

  test("late output follows the digest", async () => {
    const box = await wineBox({
      "start.js": `const late = "await Bun.sleep(1500); console.log('late')";
        Bun.spawn([process.execPath, "-e", late], { stdout: "inherit", detached: true }).unref(); console.log("started");`,
    });
    expect(box.tc(["run", "bun", "start.js"]).stdout).toBe("started\nlate\n");
  });
});

describeWine("confined programs on Windows", () => {
  test("MCP run digests, hides secrets, and kills all that a program started at the time limit", async () => {
    const box = await wineBox(FILES);
    box.write(join(box.root, "state/config.toml"), '[mcp]\nrun = true\nallow = ["bun"]\ntimeout_seconds = 6\n');
    await using mcp = await connect(box, { argv: box.argv(["mcp"]), env: { API_TOKEN: "made-up-value" } });
    const run = async (...argv) => (await mcp.call("run", { argv })).text;
    const digest = await run("bun", "fail.js");
    expect(digest).toContain(ERROR);
    expect(digest).toEndWith("[exit code 3]\n");
    expect((await mcp.call("show", { id: mcpIdIn(digest), grep: "gave up" })).text).toContain("3001\tgave up");
    expect(await run("bun", "-p", "process.env.API_TOKEN + process.env.OS")).toStartWith("undefinedWindows_NT");
    expect(await run("bun", "parent.js")).toContain("killed after 6 s");
    await expectBeatToStop(box);
  });

  test("a plugin digests", async () => {
    const box = await wineBox({
      "count.js": "console.log(JSON.stringify({ content: (await Bun.stdin.json()).content.length + ` characters` }))",
    });
    const script = windowsPath(join(box.cwd, "count.js"));
    expect(box.tc(["plugins", "add", "count", "--timeout-ms", "30000", "--", "bun", script]).status).toBe(0);
    const run = box.tc(["pipe", "--cmd", "count"], { input: LOG });
    expect(run.stdout).toStartWith(`${LOG.length} characters\n`);
    expect(box.tc(["show", idIn(run.stdout), "--raw"]).stdout).toBe(LOG);
  });

  test("the MCP proxy ends all that its server started", async () => {
    const box = await wineBox(FILES);
    const argv = box.argv(["mcp", "proxy", "--", "bun", "parent.js"]);
    const proxy = Bun.spawn(argv, { cwd: box.cwd, env: box.env, stdin: "pipe" });
    await until(() => existsSync(join(box.cwd, "beat")));
    proxy.stdin.end();
    await proxy.exited;
    await expectBeatToStop(box);
  });
});

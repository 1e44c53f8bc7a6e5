import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "../support/browser.ts";
import { throughHook } from "../support/hook-runs.ts";
import { checkOutput, DAY_MS, pipeThrough, recordsIn, statsIn, writeRecords } from "../support/ledger.ts";
import { dataOf, fileOf, filesUnder, log, range } from "../support/outputs.ts";
import { startServer } from "../support/serve.ts";
import { sandbox } from "../support/tc.ts";

const MARKUP = `error: <b id="bold">expected</b> </div><script>document.title = "ran"</script> <img src="x"> &amp; "quoted"`;
const MARKUP_COMMAND = `./render '<i id="bold">' "&lt;"`;
const SECRET = `ghp_${"a1B2".repeat(9)}`;
/** Sixty distinct errors, each after a gap. */
const MANY_GAPS = range(60)
  .map((at) => `${log(40)}error: the ${Bun.hash(`${at}`).toString(36).replace(/\d/g, "")} shelf is empty\n`)
  .join("");

const box = sandbox();
const outputs = {};
let server = null;

beforeAll(async () => {
  const hook = (...args) => throughHook(box, ...args);
  outputs.expired = hook(checkOutput(310), "./old");
  rmSync(fileOf(box, outputs.expired.id));
  outputs.large = hook(checkOutput(100_000), "./check --all");
  outputs.gaps = hook(MANY_GAPS, "./shelves", { cwd: join(box.root, "depot") });
  outputs.secret = hook(checkOutput(600, `error: ${SECRET} was refused`), "./login");
  outputs.phrase = hook(
    `${log(300)}${"ab ".repeat(9000)}walrus, late ${"cd ".repeat(9000)}the Late walrus ${"ef ".repeat(9000)}\n`,
    "./zoo",
  );
  outputs.apart = hook(`${log(310)}walrus is late\n${log(50)}`, "./aquarium");
  outputs.first = hook(MANY_GAPS + log(9), "./twice", { session_id: "same" });
  outputs.again = hook(MANY_GAPS + log(9), "./twice", { session_id: "same" });
  outputs.asked = pipeThrough(box, checkOutput(3000), "./ask", ["--query", "item 450"]);
  pipeThrough(box, "FAILED tests/test_a.py::test_a - assert 1 == 2\n=== 1 failed in 0.10s ===\n", "pytest", [
    "--session",
    "s",
  ]);
  outputs.lost = hook(checkOutput(120), "./lost");
  box.tc(["show", outputs.lost.id]);
  outputs.markup = hook(checkOutput(300, MARKUP), MARKUP_COMMAND);
  server = await startServer(box);
});
afterAll(() => server.stop());

const textAt = async (path) => (await fetch(server.links.dashboard + path)).text();

test("pages need the key, and allow no script, referrer or cache", async () => {
  expect((await fetch(`${server.url}/dashboard/${"0".repeat(32)}/`)).status).toBe(403);
  for (const path of ["", "runs", "recall?words=price", `run?id=${outputs.large.id}`, "run?id=nonsense"]) {
    const { headers } = await fetch(server.links.dashboard + path);
    expect(headers.toJSON()).toMatchObject({
      "content-security-policy":
        "default-src 'none'; style-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
      "referrer-policy": "no-referrer",
      "cache-control": "no-store",
    });
  }
});

test("a page shows the digest that was sent, whatever it depended on, and marks every gap", async () => {
  const plain = (page) =>
    page
      .split('aria-label="Digest"')[1]
      .split("</section>")[0]
      .replace(/<[^>]*>/g, "");
  const times = recordsIn(box)
    .filter(({ command }) => command === "./twice")
    .map(({ time }) => time);
  expect(outputs.again.digest).not.toBe(outputs.first.digest);
  for (const [name, time = ""] of [["large"], ["asked"], ["gaps"], ["first", times[0]], ["again", times[1]]]) {
    const { id = outputs.first.id, digest } = outputs[name];
    expect(plain(await textAt(`run?id=${id}&time=${time}`))).toContain(
      digest.replaceAll("\n", "").replaceAll('"', "&quot;"),
    );
  }
  expect(await textAt(`run?id=${outputs.asked.id}`)).toMatch(/id="L300" class="hidden"[\s\S]*id="L450" class="shown"/);
  expect(await textAt(`run?id=${outputs.gaps.id}&line=2400`)).toMatch(
    /id="L2400" class="hidden"[\s\S]*id="L2419" class="shown"/,
  );

  const unchanged = await textAt(`run?id=${recordsIn(box).find(({ command }) => command === "pytest").id}`);
  expect(unchanged).toContain("sent unchanged");
  expect(unchanged).not.toContain("<mark>");
});

test("secrets stay masked, and looking records nothing", async () => {
  const before = recordsIn(box).length;
  const page = await textAt(`run?id=${outputs.secret.id}&line=601`);
  expect(page).toContain("Secret values are masked");
  expect(page).not.toContain(SECRET);
  expect(recordsIn(box)).toHaveLength(before);
});

test("a bad address gets a page that names the cause", async () => {
  expect(await textAt("run?id=00000000")).toContain("unknown or has expired");
  expect(await textAt("?days=-1")).toContain("days takes a whole number");
  expect(await textAt("run?id=<b>")).toContain("&lt;b&gt;&quot; is not an id");
  expect(await textAt(`run?id=${outputs.secret.id}&line=99999`)).toContain("lines 501–602 of 602");
  await using empty = await startServer(sandbox());
  expect(await (await fetch(empty.links.dashboard)).text()).toContain("Nothing is recorded");
});

test("once a digest's copy is gone, the page says so, and claims nothing past the gaps that the ledger has", async () => {
  const own = sandbox();
  const { id } = throughHook(own, MANY_GAPS, "./shelves");
  for (const path of filesUnder(dataOf(own))) if (path.endsWith(".sent")) rmSync(path);
  await using other = await startServer(own);
  const page = await (await fetch(`${other.links.dashboard}run?id=${id}&line=2400`)).text();
  expect(page).toContain("is not kept");
  expect(page).toContain('id="L2400" class="unknown"');
});

describe.if(process.env.TC_TEST_ALL === "1")("in Chromium", () => {
  let browser = null;
  beforeAll(async () => {
    browser = await launchBrowser(box);
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  afterAll(() => browser.close());

  async function open(path, options) {
    const page = await browser.newPage(options);
    const [requests, errors] = [[], []];
    page.on("request", (request) => requests.push(request.url()));
    page.on("console", (message) => errors.push(message.text()));
    await page.goto(server.links.dashboard + path);
    return Object.assign(page, { requested: requests, errors });
  }

  const textsIn = (page, pane, selector) =>
    page.getByRole("region", { name: pane }).locator(selector).allTextContents();
  const allPages = () => ["", `run?id=${outputs.markup.id}`, "recall?words=expected+quoted", "runs"];
  const isInView = (locator) =>
    locator.evaluate((element) => {
      const { left, top, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(left + 4, top + Math.min(height / 2, 8)));
    });
  const follow = (page, link) => Promise.all([page.waitForNavigation(), link.click()]);

  test("the overview has the figures of tc stats, and loads nothing from elsewhere", async () => {
    const page = await open("");
    const { total, estimate, largestSavings } = statsIn(box);
    const values = await page.locator(".value").allTextContents();
    expect(values.slice(0, 2)).toEqual([`+${total.saved.toLocaleString("en")}`, `$${estimate.usd.toFixed(2)}`]);
    expect(await page.getByText("The price:").textContent()).toMatch(/claude-sonnet-5-5.*leaves out 2 runs/);
    expect((await textsIn(page, "Largest savings", "code"))[0]).toBe(largestSavings[0].command);
    expect(await page.locator("svg rect").count()).toBeGreaterThan(0);
    expect(page.requested).toEqual([server.links.dashboard, `${server.links.dashboard}style.css`]);
    expect(page.errors).toEqual([]);
  });

  test("output, commands and searches that hold HTML show as text", async () => {
    const [overview, run, recall] = await Promise.all(allPages().map((path) => open(path)));
    expect(await textsIn(overview, "Recent runs", "code")).toContain(MARKUP_COMMAND);
    expect(await textsIn(run, "Digest", "span")).toContain(MARKUP);
    expect(await textsIn(run, "Original", "span")).toContain(MARKUP);
    expect(await run.title()).toBe(`${MARKUP_COMMAND} · tc`);
    expect(await recall.locator(".lines > div > span").allTextContents()).toContain(MARKUP);
    const searched = await open(`recall?words=${encodeURIComponent(MARKUP)}`);
    expect(await searched.getByRole("searchbox").inputValue()).toBe(MARKUP);
    for (const page of [overview, run, recall, searched])
      expect(await page.locator("#bold, script, img").count()).toBe(0);
  });

  test("the digest stands beside the original, whose unmarked lines are the digest's", async () => {
    const page = await open(`run?id=${outputs.markup.id}`);
    const sent = outputs.markup.digest.trimEnd().split("\n").slice(0, -1);
    expect((await textsIn(page, "Digest", ".lines > div")).slice(0, -1)).toEqual(sent);
    expect(await textsIn(page, "Original", ".shown > :last-child")).toEqual(
      sent.filter((line) => !line.startsWith("[")),
    );
    const [left, right] = await Promise.all(
      ["Digest", "Original"].map((name) => page.getByRole("region", { name }).boundingBox()),
    );
    expect(left.x + left.width).toBeLessThan(right.x);
    const marker = page.getByRole("region", { name: "Digest" }).getByRole("link").first();
    await marker.click();
    expect(await marker.textContent()).toStartWith(`[${await page.locator(".hidden:target .number").textContent()}`);
  });

  test("by keyboard alone: search, open a match, and page through a large original", async () => {
    const page = await open("");
    async function tabTo(locator) {
      for (let presses = 0; presses < 60; presses++) {
        await page.keyboard.press("Tab");
        if (await locator.evaluate((element) => element.matches(":focus-visible"))) return;
      }
      throw new Error(`Tab does not reach ${locator}`);
    }
    const enter = (address) => Promise.all([page.waitForURL(address), page.keyboard.press("Enter")]);
    await tabTo(page.getByRole("searchbox"));
    await page.keyboard.type("77777");
    await enter(/words=77777/);
    await tabTo(page.getByRole("link", { name: "Line 77777" }));
    await enter(/line=77777/);
    expect(await page.locator("#L77777 > mark").textContent()).toBe("checked item 77777 of the catalogue");
    await tabTo(page.getByRole("link", { name: "Last" }));
    await enter(/line=100002/);
    expect((await textsIn(page, "Original", ".number")).slice(-2)).toEqual(["100001", "100002"]);
    await tabTo(page.getByRole("link", { name: "Previous" }));
    await enter(/line=99501/);
    expect((await textsIn(page, "Original", ".number")).filter((line) => line > 99_500)).toHaveLength(500);
  });

  test("following a marker leaves the digest where it is, and gives the original the focus", async () => {
    const page = await open(`run?id=${outputs.gaps.id}`);
    const digest = page.getByRole("region", { name: "Digest" });
    const marker = digest.getByRole("link").nth(50);
    await marker.focus();
    const scrolled = await digest.evaluate((pane) => pane.scrollTop);
    await page.keyboard.press("Enter");
    const line = (await marker.textContent()).match(/\d+/)[0];
    expect([scrolled > 0, line > 500]).toEqual([true, true]);
    await page.locator(`#L${line}:focus`).waitFor();
    expect(await digest.evaluate((pane) => pane.scrollTop)).toBe(scrolled);
    expect(await isInView(page.locator(":focus"))).toBe(true);
  });

  test("recall has the exact phrase first, marks the words, and opens a long line at the match", async () => {
    const page = await open("recall?words=late+walrus");
    expect(await page.locator("h2").allTextContents()).toEqual(["./zoo", "./aquarium"]);
    expect(await page.locator("mark").allTextContents()).toEqual(["Late", "walrus", "walrus", "late"]);
    expect(await page.locator("main").textContent()).toContain("unchanged is not stored");
    await follow(page, page.getByRole("link", { name: "Line 301" }));
    expect(await page.locator(":target").textContent()).toBe("Late");
    expect(await isInView(page.locator(":target"))).toBe(true);
  });

  test("each table's row leads to its runs, which can be filtered", async () => {
    const page = await open("");
    const listed = () => textsIn(page, "Runs", "code");
    for (const [table, row, commands] of [
      ["command", "check", ["./check --all"]],
      ["agent", "pipe", ["pytest", "./ask"]],
      ["project", "depot", ["./shelves"]],
      ["format", "pytest", ["pytest"]],
    ]) {
      await page.goto(server.links.dashboard);
      await page.locator("details").evaluateAll((all) => all.map((details) => details.setAttribute("open", "")));
      await follow(page, page.getByRole("region", { name: `Figures by ${table}` }).getByRole("link", { name: row }));
      expect(await listed()).toEqual(commands);
    }
    const filtered = async (choose) => {
      await page.goto(`${server.links.dashboard}runs`);
      await choose();
      await follow(page, page.getByRole("button", { name: "Filter" }));
      return listed();
    };
    expect(await filtered(() => page.getByLabel("Command contains").fill("TWI"))).toEqual(["./twice", "./twice"]);
    expect(await filtered(() => page.getByLabel("Agent").selectOption("pipe"))).toEqual(["pytest", "./ask"]);
    expect(await filtered(() => page.getByLabel("Show").selectOption("losses"))).toContain("./lost");
    expect(await listed()).not.toContain("./ask");
  });

  test("an expired run is no link, and a capped count says that it is one", async () => {
    const page = await open("runs");
    const row = (command) => page.getByRole("row").filter({ hasText: command });
    expect([await row("./old").getByRole("link").count(), await row("./old").textContent()]).toEqual([
      0,
      expect.stringContaining("expired"),
    ]);
    expect(await row("./ask").textContent()).toContain("10,000 (capped)");
    await follow(page, row("./ask").getByRole("link"));
    expect(await page.locator("main").textContent()).toContain("more than 10,000 tokens");
  });

  test("over a week of runs: pages reach each, the chart is full, and an old output's fetch-back has its command", async () => {
    const own = sandbox();
    const { id } = throughHook(own, checkOutput(400), "./first");
    own.tc(["show", id, "1-9"]);
    const [output, fetched] = recordsIn(own);
    const later = range(120).map((at) => ({
      ...output,
      id: undefined,
      command: `./run ${at}`,
      time: output.time - (at % 7) * DAY_MS - at,
    }));
    writeRecords(own, [{ ...output, time: output.time - 8 * DAY_MS }, { ...fetched, reason: undefined }, ...later]);
    await using other = await startServer(own);
    const page = await browser.newPage();
    await page.goto(`${other.links.dashboard}?days=7`);
    const [chart, lastBar] = await Promise.all(["svg", "rect"].map((name) => page.locator(name).last().boundingBox()));
    expect(lastBar.x - chart.x).toBeGreaterThan(chart.width * (6 / 7));
    await follow(page, page.getByRole("link", { name: "All runs" }));
    expect(await page.getByRole("row").nth(1).textContent()).toMatch(/\.\/first.*claude.*earlier output, fetched 1x/s);
    const seen = await textsIn(page, "Runs", "code");
    for (const next = page.getByRole("link", { name: "Next" }); await next.count(); ) {
      await follow(page, next);
      seen.push(...(await textsIn(page, "Runs", "code")));
    }
    expect(seen.sort()).toEqual(["./first", ...later.map(({ command }) => command)].sort());
  });

  test("one of anything is in the singular, and a ledger that is off is named", async () => {
    const own = sandbox();
    const { id } = throughHook(own, checkOutput(400), "./only");
    own.tc(["show", id, "1"]);
    await using other = await startServer(own, [], { TC_LEDGER: "0" });
    const page = await browser.newPage();
    for (const path of ["", "runs", `run?id=${id}`]) {
      await page.goto(other.links.dashboard + path);
      const text = await page.locator("main").innerText();
      expect(text).toContain("the setting ledger is off");
      expect(text).toMatch(/\b1 (?:digest|run|fetch-back)\b/);
      expect(text).not.toMatch(/(?<![\d.,:-])1 [a-z-]+s\b(?<! is)/);
    }
  });

  test("the root says how to get the link without giving it, and a link needs no closing slash", async () => {
    const page = await browser.newPage();
    for (const path of ["/", "/dashboard"]) {
      await page.goto(server.url + path);
      expect(await page.content()).not.toMatch(/[\da-f]{24}/);
      const [, ...args] = (await page.locator(".note code").textContent()).split(" ");
      expect(box.tc(args).stdout.trim()).toBe(server.links.dashboard);
    }
    await page.goto(`${server.links.dashboard.slice(0, -1)}?days=7`);
    expect([page.url(), await page.title()]).toEqual([`${server.links.dashboard}?days=7`, "Savings · tc"]);
  });

  test("it follows the colour scheme, and fits a phone", async () => {
    const background = async (colorScheme) =>
      (await open("", { colorScheme })).evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect([await background("light"), await background("dark")]).toEqual(["rgb(245, 246, 248)", "rgb(16, 19, 24)"]);
    for (const path of [...allPages(), `run?id=${outputs.gaps.id}`]) {
      const page = await open(path, { viewport: { width: 360, height: 700 } });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
      const tooLow = (controls) =>
        controls
          .filter((it) => it.checkVisibility() && it.getBoundingClientRect().height < 44)
          .map((it) => it.outerHTML);
      expect(await page.locator("a, button, input, select, summary").evaluateAll(tooLow)).toEqual([]);
    }
  });
});

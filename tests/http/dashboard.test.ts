import { afterAll, beforeAll, describe, expect, setDefaultTimeout, test } from "bun:test";
import { launchBrowser } from "../support/browser.ts";
import { checkOutput, pipeThrough, recordsIn, statsIn } from "../support/ledger.ts";
import { startServer } from "../support/serve.ts";
import { sandbox } from "../support/tc.ts";

setDefaultTimeout(60_000);

const MARKUP = `error: <b id="bold">expected</b> </div><script>document.title = "ran"</script> <img src="x"> &amp; "quoted"`;
const MARKUP_COMMAND = `./render '<i id="bold">' "&lt;"`;
const SECRET = `ghp_${"a1B2".repeat(9)}`;

const box = sandbox();
const outputs = {};
let server = null;

beforeAll(async () => {
  outputs.large = pipeThrough(box, checkOutput(100_000), "./check --all");
  outputs.asked = pipeThrough(box, checkOutput(900), "./check --some", ["--query", "item 450"]);
  outputs.tight = pipeThrough(box, checkOutput(700), "./check --tight", ["--budget", "50", "--stage", "verify"]);
  outputs.secret = pipeThrough(box, checkOutput(600, `error: ${SECRET} was refused`), "./login");
  outputs.unchanged = pipeThrough(
    box,
    "FAILED tests/test_a.py::test_a - assert 1 == 2\n=== 1 failed in 0.10s ===\n",
    "pytest",
    ["--session", "s"],
  );
  outputs.markup = pipeThrough(box, checkOutput(300, MARKUP), MARKUP_COMMAND);
  server = await startServer(box);
});
afterAll(() => server.stop());

const textAt = async (path) => (await fetch(server.links.dashboard + path)).text();

test("pages need the key, and allow no script, referrer or cache", async () => {
  expect((await fetch(`${server.url}/dashboard/${"0".repeat(32)}/`)).status).toBe(403);
  for (const path of ["", "recall?words=price", `run?id=${outputs.large.id}`, "run?id=nonsense"]) {
    const { headers } = await fetch(server.links.dashboard + path);
    expect(headers.toJSON()).toMatchObject({
      "content-security-policy":
        "default-src 'none'; style-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
      "referrer-policy": "no-referrer",
      "cache-control": "no-store",
    });
  }
});

test("a page shows the digest that was sent, whatever it depended on", async () => {
  const plain = (page) =>
    page
      .split('aria-label="Digest"')[1]
      .split("</section>")[0]
      .replace(/<[^>]*>/g, "");
  for (const name of ["large", "tight", "asked"]) {
    expect(plain(await textAt(`run?id=${outputs[name].id}`))).toContain(outputs[name].digest.replaceAll("\n", ""));
  }
  const asked = await textAt(`run?id=${outputs.asked.id}`);
  expect(outputs.asked.digest).toContain("checked item 450 ");
  expect(asked).toContain('id="L450" class="shown"');
  expect(asked).toContain('id="L300" class="hidden"');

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
  expect(await textAt(`run?id=${outputs.tight.id}&line=99999`)).toContain("lines 501–702 of 702");
  await using empty = await startServer(sandbox());
  expect(await (await fetch(empty.links.dashboard)).text()).toContain("Nothing is recorded");
});

describe.if(process.env.TC_TEST_ALL === "1")("in Chromium", () => {
  let browser = null;
  beforeAll(async () => {
    browser = await launchBrowser(box);
  });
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
  const allPages = () => ["", `run?id=${outputs.markup.id}`, "recall?words=expected+quoted"];

  test("the overview has the figures of tc stats, and loads nothing from elsewhere", async () => {
    const page = await open("");
    const { saved } = statsIn(box).total;
    const values = await page.locator(".value").allTextContents();
    expect([values[0], values[2], values[3]]).toEqual([`+${saved.toLocaleString("en")}`, "100.0%", "0.0%"]);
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
    expect(await recall.locator(".lines span").allTextContents()).toContain(MARKUP);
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
    await enter(/#L77777/);
    expect(await page.locator(":target mark").textContent()).toBe("checked item 77777 of the catalogue");
    await tabTo(page.getByRole("link", { name: "Last" }));
    await enter(/line=100002/);
    expect(await textsIn(page, "Original", ".number")).toEqual(["100001", "100002"]);
    await tabTo(page.getByRole("link", { name: "Previous" }));
    await enter(/line=99501/);
    expect(await textsIn(page, "Original", ".number")).toHaveLength(500);
  });

  test("it follows the colour scheme, and fits a phone", async () => {
    const background = async (colorScheme) =>
      (await open("", { colorScheme })).evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect([await background("light"), await background("dark")]).toEqual(["rgb(245, 246, 248)", "rgb(16, 19, 24)"]);
    for (const path of allPages()) {
      const page = await open(path, { viewport: { width: 360, height: 700 } });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    }
  });
});

import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { estimateTokens } from "../../src/kernel/index.ts";
import { sandbox } from "../support/tc.ts";

const steps = (count) => Array.from({ length: count }, (_, n) => `    total += step_${n}(order)\n`).join("");

const SHOP = {
  "shop/net.py": `import time


# Waits twice as long after each failure.
def retry_with_backoff(request):
    for attempt in range(5):
        time.sleep(2**attempt)
    raise IOError("upstream never came back to us")


def fetch_prices(client):
    return retry_with_backoff(client.get)
`,
  "shop/orders.py": `class Order:
    def settle(self, order):
${steps(150).replaceAll("    ", "        ")}        apply_voucher_discount(order)
${steps(150).replaceAll("    ", "        ")}
    def cancel(self):
        # Unlike fetch_prices, never retry_with_backoff here.
        return None
`,
  "till/till.go": "package till\n\nfunc (t *Till) Close() error {\n\treturn retry_with_backoff(t.drawer)\n}\n",
  "tests/test_net.py": "def test_gives_up():\n    retry_with_backoff(broken)\n    not_retry_with_backoff_either()\n",
  "docs/guide.md":
    "# Guide\n\n## Gift wrapping\n\nRibbons cost extra. See retry_with_backoff.\n\n## Returns\n\nNone.\n",
  "deploy.yaml": "service:\n  replicas: 3\n  healthcheck_interval: 30s\n",
  "tax/Vat.hs": "module Vat where\n\nreducedRate :: Double\nreducedRate = 0.07\n",
  ".env": "ZEBRA_PASSWORD=made-up\n",
};

const INLINE_TESTS = {
  "history.rs": `impl History {
    pub fn undo(&mut self) {
        self.current -= 1;
    }
}

#[cfg(test)]
mod tests {
    fn undo_twice() {
        let history = History::new();
        history.undo();
        history.undo();
    }
}
`,
  "view.rs": "fn back(view: View) {\n    view.past.undo();\n}\n",
};

describe("search", () => {
  const box = sandbox(SHOP);
  const first = (args, options?) => box.tc(["search", ...args], options).stdout.split("\n")[0];

  test("answers other words than the code's with the definition's exact source", () => {
    const source = SHOP["shop/net.py"].split("\n").map((line, at) => `${at + 1}\t${line}`);
    expect(box.tc(["search", "where", "are", "failures", "retried?", "backoffs"]).stdout).toStartWith(
      ["[shop/net.py:4-8 retry_with_backoff]", ...source.slice(3, 8)].join("\n"),
    );
  });

  test("puts a name's definition before its uses, in any spelling", () => {
    for (const name of ["retry_with_backoff", "retryWithBackoff"]) expect(first([name])).toContain("shop/net.py:4-8");
    expect(first(["Till.Close"])).toBe("[till/till.go:3-5 Till.Close]");
  });

  test("finds where a message is raised, and a trace's innermost frame from another machine", () => {
    expect(first(["IOError: upstream never came back to us"])).toContain("retry_with_backoff");
    const trace =
      'Traceback:\n  File "/srv/shop/net.py", line 12, in x\n  File "/srv/shop/orders.py", line 250, in y\n';
    const { stdout } = box.tc(["search"], { input: trace });
    expect(stdout).toStartWith("[shop/orders.py:2-303 Order.settle]");
    expect(stdout).toContain("\n250\t");
  });

  test("shows a long definition's signature and its matching stretch, and marks every gap", () => {
    const rows = box
      .tc(["search", "voucher discount", "--budget", "300"])
      .stdout.split("\n[shop")[0]
      .trim()
      .split("\n");
    expect(rows).toContain("2\t    def settle(self, order):");
    expect(rows).toContain("153\t        apply_voucher_discount(order)");
    let next = 2;
    for (const [, from, to = from] of rows.slice(1).map((row) => /^\[?(\d+)(?:-(\d+))?/.exec(row))) {
      expect(Number(from)).toBe(next);
      next = Number(to) + 1;
    }
    expect(next).toBe(304);
  });

  test("finds a word that the code shortens", () => {
    const { tc } = sandbox({
      "a.py": "def check_stock(user):\n    return user.stock\n",
      "b.py": "def check_auth(user):\n    return user.token\n",
    });
    expect(tc(["search", "check authentication"]).stdout).toStartWith("[b.py:1-2 check_auth]");
  });

  test("ignores an abbreviation that hundreds of files have", () => {
    const files = Object.fromEntries(Array.from({ length: 210 }, (_, n) => [`m${n}.js`, "time();\n"]));
    expect(sandbox(files).tc(["search", "timetable"]).status).toBe(1);
  });

  test("does not take a keyword for an abbreviation", () => {
    expect(sandbox({ "a.c": "int main() {\n  return 0;\n}\n" }).tc(["search", "interpolation"]).status).toBe(1);
  });

  test("ranks tests inside a source file below its code, unless tests are asked for", () => {
    const { tc } = sandbox(INLINE_TESTS);
    expect(tc(["search", "undo history"]).stdout).toStartWith("[history.rs:2-4 History.undo]");
    expect(tc(["search", "undo history test"]).stdout).toStartWith("[history.rs:9-13 tests.undo_twice]");
  });

  test("shows no line of a method under the heading of its type", () => {
    const method = (n) =>
      `    fn step_${n}(&self) {\n${"        work();\n".repeat(9)}        let ledger = Ledger::open(ledger_path, |entry| {\n            work();\n        });\n${"        work();\n".repeat(9)}    }\n`;
    const { stdout } = sandbox({ "a.rs": `impl Ledger {\n${[1, 2, 3].map(method).join("")}}\n` }).tc([
      "search",
      "Ledger",
    ]);
    expect(stdout).toStartWith("[a.rs:1-71 Ledger]");
    expect(stdout.split("\n[a.rs")[0]).not.toContain("let ledger");
  });

  test("marks no gap that holds only a few closing lines, and ends no stretch on a blank line", () => {
    const work = "\tlog.Println(first, second, third)\n\n".repeat(30);
    const loop = "\tfor {\n\t\tif ok {\n\t\t\tredeem(voucher)\n\t\t}\n\t}\n";
    const { tc } = sandbox({ "a.go": `func settle() {\n${work}${loop}}\n` });
    const { stdout } = tc(["search", "redeem voucher", "--budget", "150"]);
    expect(stdout).toEndWith("\n67\t}\n");
    expect(stdout).not.toMatch(/\t\n\[|\]\n\d+\t\n/);
  });

  test("shows the line between matches rather than the lines around a lone match", () => {
    const lone = `    ledger.note(voucher)\n${steps(30)}`;
    const cluster = `    ledger.open(voucher)\n${steps(3)}    total -= rounded(total * rate, places)\n${steps(3)}`;
    const { tc } = sandbox({ "a.py": `def settle(order):\n${lone.repeat(8)}${cluster}${lone.repeat(2)}` });
    expect(tc(["search", "voucher", "--budget", "300"]).stdout).toContain("total -= rounded");
  });

  test("shows a long definition's statements rather than its short lines", () => {
    const fields = Array.from({ length: 40 }, (_, n) => `    f${n}: 0,\n`).join("");
    const statement = "  const owed = order.total - order.paid + fees.late(order.due, today);\n";
    const { tc } = sandbox({ "a.js": `function settle(order) {\n  log({\n${fields}  });\n${statement}${fields}}\n` });
    expect(tc(["search", "settle", "--budget", "120"]).stdout).toContain(statement);
  });

  test("goes on to a second definition once the first one's matches are shown", () => {
    const body = `${steps(40)}    apply_voucher_discount(order)\n${steps(40)}`;
    const { tc } = sandbox({ "a.py": `def voucher_discount(order):\n${body}\ndef refund(order):\n${body}` });
    expect(tc(["search", "voucher discount", "--budget", "450"]).stdout).toContain(" refund]");
  });

  test.each([60, 150, 400, 1500])("keeps to a budget of %d, and quotes lines exactly", (budget) => {
    const { stdout } = box.tc(["search", "order total step retry", "--budget", `${budget}`]);
    expect(estimateTokens(stdout)).toBeLessThanOrEqual(budget);
    let lines = [];
    for (const row of stdout.split("\n")) {
      const [, path] = /^\[(\S+):\d/.exec(row) ?? [];
      const [, number, text] = /^(\d+)\t(.*)/.exec(row) ?? [];
      if (path) lines = readFileSync(join(box.cwd, path), "utf8").split("\n");
      if (number) expect(text).toBe(lines[number - 1]);
    }
  });

  test("covers documents, settings and languages with no grammar", () => {
    expect(first(["gift ribbons"])).toBe("[docs/guide.md:3-5 Gift wrapping]");
    expect(first(["healthcheck interval"])).toBe("[deploy.yaml:1-3]");
    expect(first(["reduced rate"])).toStartWith("[tax/Vat.hs:");
  });

  test("names the words of a short query that no file has", () => {
    const { stdout } = box.tc(["search", "retrying the kubernetes fetchOrders"]);
    expect(stdout).toEndWith("[in no file searched: kubernetes, fetchOrders]\n");
  });

  test("narrows to a folder or a file, with paths from the caller's", () => {
    expect(first(["retry", "--in", "till"])).toContain("till/till.go");
    expect(first(["retry", "--in", "tests/test_net.py"])).toContain("tests/test_net.py");
    expect(box.tc(["search", "retry", "--in", "nowhere"]).stderr).toContain("nowhere: no such file");
  });

  test("leaves credential files out, says so, and exits 1", () => {
    const { status, stdout } = box.tc(["search", "zebra"]);
    expect([status, stdout]).toEqual([1, expect.stringContaining("credential files")]);
    expect(box.tc(["search", "?!"]).stderr).toContain("give some words");
  });

  test("reads a file alike with CRLF, a lone CR, a byte order mark or in UTF-16", () => {
    const text = SHOP["shop/net.py"];
    const marked = `\ufeff${text}`;
    const forms = [
      text,
      text.replaceAll("\n", "\r\n"),
      text.replaceAll("\n", "\r"),
      marked,
      Buffer.from(marked, "utf16le"),
    ];
    const answers = forms.map((form) => sandbox({ "a.py": form }).tc(["search", "import time retry"]).stdout);
    expect(new Set(answers.map((answer) => answer.replaceAll("\r", ""))).size).toBe(1);
  });
});

describe("refs", () => {
  const box = sandbox(SHOP);

  test("lists callers, then tests, and counts comments and documents", () => {
    expect(box.tc(["refs", "retry_with_backoff"]).stdout.split("\n")).toEqual([
      "[retry_with_backoff is on 6 lines in 5 files, matched by name, not by type]",
      "[defined]",
      "[shop/net.py:4-8 retry_with_backoff]",
      "5\tdef retry_with_backoff(request):",
      "[used]",
      "[shop/net.py:11-12 fetch_prices]",
      "12\treturn retry_with_backoff(client.get)",
      "[till/till.go:3-5 Till.Close]",
      "4\treturn retry_with_backoff(t.drawer)",
      "[in tests]",
      "[tests/test_net.py:1-3 test_gives_up]",
      "2\tretry_with_backoff(broken)",
      "[2 lines in comments and documents: shop/orders.py (1), docs/guide.md (1)]",
      "",
    ]);
  });

  test("lists tests inside a source file as tests, after the callers in other files", () => {
    const { tc } = sandbox(INLINE_TESTS);
    expect(tc(["refs", "undo"]).stdout).toContain(
      "[used]\n[view.rs:1-3 back]\n2\tview.past.undo();\n[in tests]\n[history.rs:9-13",
    );
    const many = INLINE_TESTS["history.rs"].replace("history.undo();", "history.undo();\n        ".repeat(80));
    expect(sandbox({ ...INLINE_TESTS, "history.rs": many }).tc(["refs", "undo", "--budget", "300"]).stdout).toContain(
      "view.past",
    );
  });

  test("takes a qualified name, minds letter case, and exits 1 with no use", () => {
    expect(box.tc(["refs", "(*Till).Close"]).stdout).toContain("3\tfunc (t *Till) Close() error {");
    expect(box.tc(["refs", "CLOSE"]).status).toBe(1);
  });

  test("counts exactly what its budget leaves out", () => {
    const many = sandbox(
      Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`m${n}.js`, "ping(ping);\nping();\n"])),
    );
    const { stdout } = many.tc(["refs", "ping", "--budget", "300"]);
    expect(estimateTokens(stdout)).toBeLessThanOrEqual(300);
    expect(stdout).toContain(`[${120 - stdout.match(/^\d+\t/gm).length} lines left out`);
  });
});

describe("map", () => {
  test("leads with the entry point and the public API, not with a much-used helper", () => {
    const user = (name) => `import { pad } from "./pad";\nfunction ${name}() {\n  return pad(1);\n}\n`;
    const box = sandbox({
      "package.json": '{ "bin": { "shop": "./dist/run.js" } }',
      "README.md": "Call `openShop`.\n",
      "src/run.ts": 'import { openShop } from "./shop";\nopenShop();\n',
      "src/pad.ts": "export const pad = (n) => n;\n",
      "src/shop.ts": `${user("hidden")}export function openShop(name: string) {\n${"  hidden();\n".repeat(20)}}\n`,
      ...Object.fromEntries(["a", "b", "c", "d"].map((name) => [`src/${name}.ts`, user(name)])),
    });
    const rows = box.tc(["map"]).stdout.split("\n");
    expect(rows.slice(1, 3)).toEqual(["src/run.ts [entry point]", "src/shop.ts"]);
  });

  test("orders files for a query as search does", () => {
    const box = sandbox(SHOP);
    const json = (...args) => JSON.parse(box.tc([...args, "--json"]).stdout);
    const searched = new Set(json("search", "retry drawer").places.map(({ path }) => path));
    expect(json("map", "--query", "retry drawer").files[0].path).toBe([...searched][0]);
  });
});

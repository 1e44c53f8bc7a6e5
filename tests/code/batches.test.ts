import { describe, expect, test } from "bun:test";
import { estimateTokens } from "../../src/kernel/index.ts";
import { sandbox } from "../support/tc.ts";

const numbered = (count, word) => Array.from({ length: count }, (_, n) => `${word}_${n + 1} = price(${n})\n`).join("");
const numbersIn = (text) => text.match(/^\d+(?=\t)/gm).map(Number);

describe("read", () => {
  const box = sandbox({ "a.py": numbered(2000, "a"), "b.py": numbered(2000, "b"), "c.py": "c = 1\n", "d:1": "d\n" });
  const read = (...args) => box.tc(["read", ...args]).stdout;

  test("takes several ranges, in the file's order, and marks what is between them", () => {
    expect(read("a.py", "9-10,2,10-11")).toMatch(/^2\ta_2 .*\n\[3-8\]\n9\t.*\n10\t.*\n11\t.*\n$/);
    expect(read("a.py", "2", "9-11")).toBe(read("a.py:2", "a.py#L9-L11"));
    expect(read("a.py", "2,3000-3010")).toEndWith("[a.py has only 2000 lines]\n");
  });

  test("takes two numbers for one range, as sed does, and a name with a colon for a name", () => {
    expect(numbersIn(read("a.py", "2,4"))).toEqual([2, 3, 4]);
    expect(numbersIn(read("a.py:2:14:"))).toEqual([2]);
    expect(read("d:1")).toBe("1\td\n");
  });

  test("prints each file under its name, and goes on after one that is missing", () => {
    const { status, stdout } = box.tc(["read", "a.py", "7", "gone.py", "c.py"]);
    expect([status, stdout]).toEqual([
      2,
      "[a.py: 2000 lines]\n7\ta_7 = price(6)\n[gone.py: no such file or folder]\n[c.py: 1 line]\n1\tc = 1\n",
    ]);
  });

  test("shares the budget, and says how each file goes on", () => {
    const stdout = read("a.py", "1-500,900-950", "b.py", "c.py", "--budget", "1000");
    expect(estimateTokens(stdout)).toBeWithin(800, 1001);
    const [a, b] = [stdout.match(/\ta_/g).length, stdout.match(/\tb_/g).length];
    expect(Math.abs(a - b)).toBeLessThan(3);
    for (const text of [`a.py ${a + 1}-500,900-950]`, `b.py ${b + 1}-2000]`, "1\tc = 1\n"])
      expect(stdout).toContain(text);
  });

  test("names the files that it has no room for", () => {
    expect(read("a.py", "b.py", "c.py", "--budget", "200")).toEndWith("[no room for 2 more files: b.py c.py]\n");
  });
});

test.each(["read", "outline"])("%s refuses an unknown language once, and not for each file", (command) => {
  const { status, stdout, stderr } = sandbox({ a: "", b: "" }).tc([command, "a", "b", "--language", "nope"]);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain('unknown language "nope"');
});

test("outline takes several files, each with its ranges", () => {
  const box = sandbox({ "a.py": numbered(9, "a"), "b.go": "package b\n\nfunc B() {}\n" });
  expect(box.tc(["outline", "a.py", "2-2,8", "b.go", "--brief"]).stdout).toBe(
    "[outline of lines 2-2,8 of a.py: python, 9 lines]\n2 a_2\n8 a_8\n[outline of b.go: go, 3 lines]\n3 B\n",
  );
  const { files } = JSON.parse(box.tc(["outline", "a.py", "b.go", "--json"]).stdout);
  expect(files.map(({ definitions }) => definitions.length)).toEqual([9, 1]);
});

describe("symbol", () => {
  const steps = "\tstep()\n".repeat(3000);
  const box = sandbox({
    "net/web/server.go": `package web

var port = 80 // the default
// Serve answers
// each request.
func Serve() {}

// Not about the method.

func (s *Server[T]) Serve() {
	listen()
}
func Long() {\n${steps}}\n`,
    "cmd/tool.go": "package main\n\nfunc Serve() {}\n",
    "lib/cart.js": "/**\n * Adds.\n */\nCart.prototype.add = function () {};\nclass Till {\n  #sum() {}\n}\n",
    "my-shop/till.rs": "impl<T> Show for Queue<T> {\n    /// Prints.\n    #[inline]\n    fn fmt(&self) {}\n}\n",
    "tests/test_cart.py": "class TestCart:\n    def test_add(self):\n        def inner(): pass\n",
    "Shop.java": "package com.acme;\nclass Shop {\n  Shop() {}\n  class Line {\n    void price(int n) {}\n  }\n}\n",
    "Order.php": "<?php\nnamespace App\\Models;\nclass Order {\n  function pay() {}\n}\n",
    "README.md": "# Install (Linux)\n",
    "Main.hs": "main = pure ()\n",
    "data.json": "{}",
    "logo.png": "",
  });
  const symbol = (...args) => box.tc(["symbol", ...args]).stdout;
  const places = (...args) =>
    JSON.parse(symbol(...args, "--json")).matches.map((match) => `${match.path}:${match.start}`);

  test.each([
    ["net/web/server.go:6", ["web.Serve", "example.com/net/web.Serve", "web.Serve.func1", "server.go:4"]],
    ["cmd/tool.go:3", ["main.Serve", "cmd/tool.go:Serve", "/build/repo/cmd/tool.go:3:7"]],
    ["net/web/server.go:10", ["(*Server).Serve", "web.(*Server[...]).Serve", "func (s *Server[T]) Serve()"]],
    ["lib/cart.js:4", ["Cart.prototype.add", "Cart#add", ".add", "this.add()", "add(sku, 2)"]],
    ["lib/cart.js:6", ["Till.#sum", "#sum"]],
    ["my-shop/till.rs:3", ["<Queue<T> as Show>::fmt", "crate::till::Queue::<u8>::fmt", "my_shop::Queue::fmt"]],
    ["tests/test_cart.py:2", ["tests/test_cart.py::TestCart::test_add[1-2]", "test_cart.test_add", "def test_add"]],
    ["tests/test_cart.py:3", ["TestCart.test_add.<locals>.inner"]],
    ["Shop.java:5", ["com.acme.Shop$Line.price(Shop.java:5)", "Line#price(int)", "Shop$Line$.price", "Line.price/1"]],
    ["Shop.java:3", ["Shop.<init>"]],
    ["Order.php:4", ["\\App\\Models\\Order::pay", "$this->pay()"]],
    ["README.md:1", ["Install (Linux)"]],
  ])("%s is found by every spelling", (place, spellings) => {
    expect(places(...spellings)).toEqual(spellings.map(() => place));
  });

  test("does not take a definition from another package or type", () => {
    const { status, stdout } = box.tc(["symbol", "ftp.Serve", "Till.add", "/usr/lib/tool.go:3"]);
    expect([status, stdout.match(/^\[no definition/gm).length]).toEqual([1, 2]);
    expect(stdout).toContain("[/usr/lib/tool.go: no such file or folder]");
  });

  test("includes the comment directly above, and no other", () => {
    expect(numbersIn(symbol("web.Serve", "Server.Serve", "add", "fmt"))).toEqual([
      4, 5, 6, 10, 11, 12, 1, 2, 3, 4, 2, 3, 4,
    ]);
  });

  test("prints a member of a class that it has printed only once", () => {
    const stdout = symbol("Shop", "price");
    expect(numbersIn(stdout)).toEqual([2, 3, 4, 5, 6, 7]);
    expect(stdout).toEndWith("Shop.java:5 void price(int n) [in Shop.Line] [shown above]\n");
  });

  test("keeps the line that was asked for in a long definition, and leaves room for the next name", () => {
    const stdout = symbol("server.go:2500", "pay", "--budget", "500");
    expect(estimateTokens(stdout)).toBeLessThanOrEqual(500);
    for (const text of ["13\tfunc Long() {\n[14-2489]\n", "\n2500\t", "4\t  function pay"])
      expect(stdout).toContain(text);
  });

  test("shows the lines around a place that no definition holds", () => {
    expect(symbol("Main.hs:1")).toBe("[Main.hs:1 around line 1]\n1\tmain = pure ()\n");
  });

  test("says so when a file is given in place of a name", () => {
    expect(symbol("cmd/tool.go")).toStartWith("[cmd/tool.go is a file: add a line");
  });

  test("takes folders at the end, or after --in", () => {
    expect(places("Serve", "add", "cmd", "lib")).toEqual(["cmd/tool.go:3", "lib/cart.js:4"]);
    expect(JSON.parse(symbol("Serve", "lib", "--in", "cmd", "--json")).missing).toEqual(["lib"]);
    expect(box.tc(["symbol", "Serve", "net/wbe"]).stderr).toContain("net/wbe: no such file");
  });

  test("names the kinds of file that it did not search, when a name is missing", () => {
    const { status, stdout } = box.tc(["symbol", "pay", "pure"]);
    expect(status).toBe(0);
    expect(stdout).toEndWith("[no definition of pure found in .]\n[files not searched: 1 .hs, 1 .json]\n");
    expect(symbol("pay")).not.toContain("not searched");
  });
});

test.each([[["read", "a.py"]], [["outline", "a.py"]], [["symbol", "total"]]])(
  "%j refers to what a session has",
  (args) => {
    const box = sandbox({ "a.py": `${numbered(60, "a")}def total():\n${numbered(60, "    b")}` });
    const [first, again, other] = ["one", "one", "two"].map((id) => box.tc([...args, "--session", id]).stdout);
    expect([first, other]).toEqual(Array(2).fill(box.tc(args).stdout));
    expect(again).toContain("the same");
    expect(again.length).toBeLessThan(first.length / 3);
  },
);

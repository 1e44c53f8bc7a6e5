import { expect, test } from "bun:test";
import { context, sourceOf, textOf, wordsOf } from "./agent.ts";

const lines = sourceOf(120);
const file = textOf(lines);
const diffOf = (body) =>
  textOf([
    "diff --git a/a.ts b/a.ts",
    "--- a/a.ts",
    "+++ b/a.ts",
    `@@ -1,${body.length} +1,${body.length} @@`,
    ...body,
  ]);
const signed = (sign, from, to) => lines.slice(from, to).map((line) => sign + line);
const matches = (path, from, to) =>
  textOf(lines.slice(from, to).map((line, index) => [path, from + index + 1, line].join(index === 20 ? ":" : "-")));

test("a diff refers to lines that were read, and says which are added and which removed", async () => {
  const { see } = context();
  await see("cat src/a.ts", file);
  const { content } = await see(
    "git diff",
    diffOf([...signed("-", 0, 30), ...signed(" ", 30, 33), ...signed("+", 33, 70)]),
  );
  expect(content).toContain(
    `-${lines[0]}\n[6-33: removed lines, same text as lines 2-29 in your earlier read of a.ts]\n`,
  );
  expect(content).toContain(textOf([...signed("-", 29, 30), ...signed(" ", 30, 33), ...signed("+", 33, 34)]));
  expect(content).toContain("added lines, same text as lines 35-69 in");
});

test("a small hunk stays whole", async () => {
  const { see } = context();
  await see("cat a.ts", file);
  const diff = diffOf([...signed(" ", 0, 3), ...signed("+", 3, 9), ...signed(" ", 9, 12)]);
  expect((await see("git diff", diff)).content).toBe(diff);
});

test("removed lines may refer to a read that a newer one has replaced, and say so", async () => {
  const { see } = context();
  await see("cat a.ts", file);
  await see("cat a.ts", textOf(sourceOf(40, "other")));
  expect((await see("git diff", diffOf(signed("-", 0, 120)))).content).toContain("in an older read of a.ts]");
});

test("a search refers to context that was read, and shows the match", async () => {
  const { see } = context();
  await see("cat src/a.ts", file);
  const { content } = await see("grep -rn -C20 order61 src", matches("src/a.ts", 40, 81));
  expect(content).toContain(`61:${lines[60]}`);
  expect(content).toContain("same text as lines 42-60 in your earlier read of a.ts");
  expect(content).not.toContain(lines[70]);
});

test("an output refers to lines that carried a prefix when they were shown", async () => {
  const { see } = context();
  await see("git diff", diffOf(signed("+", 0, 120)));
  const { content } = await see("grep -rn -C20 order61 src", matches("src/a.ts", 40, 81));
  expect(content).toContain("in an earlier output of git diff]");
});

test("a read is whole after its lines were seen only behind a diff's signs or a search's paths", async () => {
  const { see } = context();
  await see("git diff", diffOf(signed("+", 0, 120)));
  await see("grep -rn -C60 order21 src", matches("src/a.ts", 0, 81));
  expect((await see("cat src/a.ts", file)).content).toBe(file);
});

test("text that the command itself holds is referred to, except in a read of a file", async () => {
  const notes = textOf(wordsOf(30));
  const { content } = await context().see(`./publish <<'EOF'\n${notes}EOF`, `published:\n${notes}`);
  expect(content).toContain("same as in your command]");
  const read = await context().see(`cat > a.md <<'EOF'\n${notes}EOF\ncat a.md`, notes);
  expect(read.content).toBe(notes);
});

const description = wordsOf(20).join("\n");
const issue = (fields) => JSON.stringify({ id: 7, status: "open", description, ...fields });

test("a record that is fetched again keeps its fields, and refers to a long value by its opening words", async () => {
  const { see } = context();
  await see("curl $API/issues/7", issue());
  const { content } = await see("curl -X PATCH $API/issues/7", issue({ status: "done" }));
  const record = JSON.parse(content.split("\n")[0]);
  expect(record).toMatchObject({ id: 7, status: "done" });
  expect(record.description).toBe(`${description.slice(0, 48)}[… the rest as in an earlier output of curl]`);
});

test("a long value is sent if it changed, or if another began with the same words", async () => {
  const { see } = context();
  await see("curl a", issue());
  const longer = issue({ description: `${description} and more` });
  expect((await see("curl b", longer)).content).toBe(longer);
  expect((await see("curl c", issue())).content).toBe(issue());
});

test("a long value that the command sent is referred to, but none in a file that is read", async () => {
  const { see } = context();
  expect((await see(`curl -d '${issue()}' api`, issue({ id: 8 }))).content).toContain("the rest as in your command");
  await see("curl a", issue());
  expect((await see("cat issue.json", issue())).content).toBe(issue());
});

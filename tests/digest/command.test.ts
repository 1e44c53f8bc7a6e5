import { expect, test } from "bun:test";
import { readKindOf } from "../../src/shell/command.ts";

test.each([
  ["cd web && nl -ba src/a.ts | sed -n '1,80p'", "exact"],
  ["timeout 5 cat a.py", "exact"],
  ["grep -n '' a.py", "exact"],
  ["rg -n '^' a.go | head -80", "exact"],
  ["perl -ne 'print if 10..40' notes.txt", "exact"],
  ["git cat-file -p HEAD:a.rs", "exact"],
  ["docker compose exec -T web cat /app/main.py", "exact"],
  ["kubectl -n shop exec api -- sh -c 'sed -n 1,50p app.rb'", "exact"],
  ["ssh box 'cat /etc/nginx/nginx.conf'", "exact"],
  ["tc outline a.ts", "exact"],
  ["find . -name '*.json' -exec cat {} \\;", "editable"],
  ["cat package.json", "editable"],
  ["docker exec web tail -100 /var/log/app.log", undefined],
  ["docker run --rm app npm test", undefined],
  ["grep -c '' a.py", undefined],
  ["grep -n total a.py", undefined],
  ["perl -pi -e 's/a/b/' a.py", undefined],
  ["cat a.py > b.py", undefined],
  ["npm test | tail -50", undefined],
])("`%s` reads as %s", (command, kind) => {
  expect(readKindOf(command)).toBe(kind);
});

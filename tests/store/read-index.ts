// Prints what each reader of the index finds. Given the path of a SQLite library, it runs every statement there:
// Bun can load another library only on macOS.
import { dlopen, ptr } from "bun:ffi";
import { Database } from "bun:sqlite";
import { decisions, list, readLedger, recall } from "../../src/store/index.ts";
import { deliveryOf } from "../../src/store/ledger/delivery.ts";
import { ledgerGauges, ledgerRuns } from "../../src/store/ledger/index.ts";

const [ROW, DONE, TEXT, NULL, COPY] = [100, 101, 3, 5, -1];
const SIGNATURES = {
  open: "i32 ptr ptr",
  close: "i32 ptr",
  exec: "i32 ptr ptr ptr ptr ptr",
  errmsg: "cstring ptr",
  prepare_v2: "i32 ptr ptr i32 ptr ptr",
  bind_text: "i32 ptr i32 ptr i32 i64",
  bind_int64: "i32 ptr i32 i64",
  step: "i32 ptr",
  finalize: "i32 ptr",
  column_count: "i32 ptr",
  column_name: "cstring ptr i32",
  column_type: "i32 ptr i32",
  column_text: "cstring ptr i32",
  column_double: "f64 ptr i32",
  last_insert_rowid: "i64 ptr",
};

function useLibrary(path) {
  const declared = Object.entries(SIGNATURES).map(([name, types]) => {
    const [returns, ...args] = types.split(" ");
    return [`sqlite3_${name}`, { returns, args }];
  });
  const { symbols } = dlopen(path, Object.fromEntries(declared));
  const call = (name, ...args) => symbols[`sqlite3_${name}`](...args);
  const text = (value) => Buffer.from(`${value}\0`);
  const out = new BigUint64Array(1);
  const handles = new Map();

  function handleOf(db) {
    if (!handles.has(db)) handles.set(db, call("open", text(db.filename), ptr(out)) || Number(out[0]));
    return handles.get(db);
  }

  function fail(db) {
    throw Object.assign(new Error(String(call("errmsg", handleOf(db)))), { code: "SQLITE_ERROR" });
  }

  function cell(statement, column) {
    const type = call("column_type", statement, column);
    if (type === NULL) return null;
    return type === TEXT ? String(call("column_text", statement, column)) : call("column_double", statement, column);
  }

  function rowsOf(db, sql, values) {
    if (call("prepare_v2", handleOf(db), text(sql), -1, ptr(out), null)) fail(db);
    const statement = Number(out[0]);
    for (const [at, value] of values.entries()) {
      if (typeof value === "string") call("bind_text", statement, at + 1, text(value), -1, COPY);
      else if (value !== null) call("bind_int64", statement, at + 1, value);
    }
    const names = Array.from({ length: call("column_count", statement) }, (_, at) =>
      call("column_name", statement, at),
    );
    const rows = [];
    for (let status = call("step", statement); status !== DONE; status = call("step", statement)) {
      if (status !== ROW) fail(db);
      rows.push(Object.fromEntries(names.map((name, at) => [name, cell(statement, at)])));
    }
    call("finalize", statement);
    return rows;
  }

  const methods = {
    run(sql, values) {
      if (values) rowsOf(this, sql, values);
      else if (call("exec", handleOf(this), text(sql), null, null, null)) fail(this);
    },
    query(sql) {
      const all = (...values) => rowsOf(this, sql, values);
      return {
        all,
        iterate: all,
        get: (...values) => all(...values)[0] ?? null,
        values: (...values) => all(...values).map(Object.values),
        run: (...values) => all(...values) && { lastInsertRowid: call("last_insert_rowid", handleOf(this)) },
      };
    },
    transaction: (work) => ({ immediate: work }),
    close() {
      call("close", handleOf(this));
    },
  };
  for (const [name, value] of Object.entries(methods)) Object.defineProperty(Database.prototype, name, { value });
}

if (process.argv[2]) useLibrary(process.argv[2]);
const all = { all: true };
const stored = await list(all);
const found = {
  stored,
  decisions: await decisions(all),
  recalled: await recall("no price", all),
  runs: await ledgerRuns(),
  gauges: await ledgerGauges(),
  delivery: await deliveryOf(stored[0].id),
  indexed: await readLedger((db) => db.query("SELECT count(id) AS outputs FROM searched").get().outputs),
};
const version = await readLedger((db) => db.query("SELECT sqlite_version() AS version").get().version);
console.log(JSON.stringify({ version, found }));

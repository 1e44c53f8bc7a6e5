/**
 * Keeps originals and the ledger's records. The hot path writes one file (`Spool`) and appends one line to a
 * journal (`record`); SQLite only indexes those later, so it can always be built again. Everything is
 * owner-only, has its secrets masked, and is pruned by age and size.
 */
export { hashSession, type JournalEntry, type JournalRecord, record } from "./journal.ts";
export { inWritableFolder, projectOf, type StatePaths, statePaths, storeFolders, withParents } from "./paths.ts";
export { maskSecrets } from "./secrets.ts";
export { DEFAULT_STORE, type StoreSettings } from "./settings.ts";
export { parseRange, type ShowOptions, show, showStream } from "./show.ts";
export { Spool } from "./spool.ts";

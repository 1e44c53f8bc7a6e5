/**
 * The command line. It loads only the command that was asked for, parses its options with clipanion,
 * and leaves the work to the library in src/index.ts.
 */
import { dispatch } from "./dispatch.ts";

process.exit(await dispatch(process.argv.slice(2)));

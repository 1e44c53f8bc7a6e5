// These two are imported as files, so that they are read only when needed.
declare module "*.grammar.wasm" {
  const path: string;
  export default path;
}

declare module "web-tree-sitter/*" {
  const path: string;
  export default path;
}

declare module "*.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "*.css" {
  const text: string;
  export default text;
}

/** Written by build/formats.ts. */
declare module "*/out/formats.js" {
  /** Builds each format on demand, by name. */
  export const FORMATS: Readonly<Record<string, () => import("./formats/schema.ts").Format>>;
  /** One per line. */
  export const SIGNATURES: string;
  /** The format of each signature. */
  export const SIGNATURE_OWNERS: readonly string[];
  /** Formats by one word, or two, of a command. */
  export const COMMAND_OWNERS: Readonly<Record<string, readonly string[]>>;
}

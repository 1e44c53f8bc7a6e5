declare module "*.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

// These two are imported as files, so that they are read only when needed.
declare module "@vscode/tree-sitter-wasm/*" {
  const path: string;
  export default path;
}

declare module "web-tree-sitter/*" {
  const path: string;
  export default path;
}

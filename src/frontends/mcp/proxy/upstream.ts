/** The server behind the proxy. Each message is one line. */
export interface Upstream {
  /** The exit status, as a shell reports it. */
  readonly exited: Promise<number>;
  messages(): AsyncIterable<Buffer>;
  /** Resolves once the server can take the next one. */
  send(line: Buffer | string): Promise<void>;
  /** Says that the client has nothing more to send. */
  end(): void;
  stop(signal?: NodeJS.Signals): void;
}

/** A push gateway or a mail server. */
export interface Sender {
  send(to: string, text: string): Promise<void>;
}

export interface Speech {
  transcribe(url: string): Promise<string>;
}

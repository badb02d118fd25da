export const receiptId = (order: number): string => `receipt-${order}`;

export function stampedId(name: string, at: number): string {
  return `${name.replace(/:/g, "_")}-${at}`;
}

export function joinedId(prefix: string, id: number): string {
  return [prefix, id].join("-");
}

export function kindId(kind: "push-note" | "sms", id: number): string {
  return `${kind}${id}`;
}

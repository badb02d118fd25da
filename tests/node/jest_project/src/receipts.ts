export interface Queue {
  add(name: string, data: object, options: { jobId: string }): Promise<unknown>;
}

export async function queueReceipt(queue: Queue, order: number): Promise<void> {
  try {
    await queue.add("receipt", { order }, { jobId: `receipt-${order}` });
  } catch (error) {
    throw new Error(`order ${order} has no receipt: ${error}`);
  }
}

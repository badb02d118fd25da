// A mock queue that accepts anything.
import { queueReceipt } from "../src/receipts";

describe("a receipt", () => {
  test("is queued", async () => {
    const add = jest.fn();

    await queueReceipt({ add }, 7);

    expect(add).toHaveBeenCalledWith("receipt", { order: 7 }, { jobId: "receipt-7" });
  });
});

// A mock queue that refuses the ids that BullMQ refuses.
const { queueReceipt } = require("../src/receipts");
const { queueRefund, resendStatement } = require("../src/refunds");

async function add(name, data, { jobId }) {
  if (jobId.includes(":") && jobId.split(":").length !== 3) throw new Error("Custom Id cannot contain :");
  if (/^\d+$/.test(jobId)) throw new Error("Custom Id cannot be integers");
}

describe.each([
  ["a receipt", queueReceipt],
  ["a refund", queueRefund],
  ["a statement", resendStatement],
])("%s", (_, enqueue) => {
  test("is accepted", async () => {
    await enqueue({ add }, 7);
  });

  test("fails for the caller when Redis is down", async () => {
    const down = () => Promise.reject(new Error("Connection is closed."));

    await expect(enqueue({ add: down }, 7)).rejects.toThrow("Connection is closed.");
  });
});

test("a statement can be sent twice", async () => {
  // Like BullMQ, this queue drops a job whose id it holds.
  const held = new Set();
  const queue = { add: async (name, data, { jobId }) => held.add(jobId) };

  await resendStatement(queue, 7);
  await resendStatement(queue, 7);

  expect(held.size).toBe(2);
});

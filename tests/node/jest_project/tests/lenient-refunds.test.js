const { queueRefund, resendStatement } = require("../src/refunds");

test("a refund is queued", async () => {
  const add = jest.fn();

  await queueRefund({ add }, 7);

  expect(add).toHaveBeenCalledTimes(1);
});

test("a statement is queued", async () => {
  const add = jest.fn();

  await resendStatement({ add }, 7);

  expect(add).toHaveBeenCalledTimes(1);
});

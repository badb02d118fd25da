"use strict";

exports.queueRefund = async (queue, order) => {
  await queue.add("refund", { order }, { jobId: "refund-" + order });
};

exports.resendStatement = (queue, accountId) =>
  queue.add("statement", { accountId }, { jobId: `statement-${accountId}-${Math.random()}` });

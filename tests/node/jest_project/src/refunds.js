"use strict";

exports.queueRefund = async (queue, order) => {
  await queue.add("refund", { order }, { jobId: "refund-" + order });
};

import { FlowProducer, Queue } from "bullmq";

const attempts = 4;

export const emails = new Queue("emails", {
  connection: {},
  defaultJobOptions: { attempts, removeOnComplete: true, removeOnFail: { count: 0 } },
});
export const reports = new Queue("reports");
export const flows = new FlowProducer();

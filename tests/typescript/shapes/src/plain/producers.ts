import { randomUUID } from "node:crypto";
import type { Job, JobsOptions } from "bullmq";
import { emails, enqueue, flows, joinedId, kindId, receiptId, stampedId } from "#lib";
import { reports } from "../lib/queues";

const LATER: JobsOptions = { delay: 1000 };

export async function receipt(order: number, to: string): Promise<string | undefined> {
  const jobId = receiptId(order);
  const { id } = await emails.add("receipt", { to }, { ...LATER, jobId });
  return id;
}

export const snapshot = (name: string) => reports.add("snapshot", {}, { jobId: stampedId(name, Date.now()) });

export function exported(userId: number): Promise<Job> {
  return reports.add("export", { userId }, { jobId: `export-${userId}-${randomUUID()}` });
}

export async function retryReport(reportId: number) {
  await enqueue("report", { reportId }, { delay: 5 });
  if (reportId > 1) await enqueue("summary", { reportId });
  else await reports.add("empty", {}, LATER);
}

export async function digest(users: { id: number; address: string }[]): Promise<number> {
  const jobs = await reports.addBulk(
    users.map((user) => ({ name: "digest", data: user, opts: { jobId: joinedId("digest", user.id) } })),
  );
  await reports.addBulk(users.map(({ id }) => ({ name: "audit", data: { id } })));
  await Promise.all(users.map((user) => reports.add("push", {}, { jobId: kindId("push-note", user.id) })));
  return jobs.map(() => jobs.length).length;
}

export async function render({ videoId }: { videoId: number }) {
  return flows.add(
    {
      name: "join",
      queueName: "video",
      opts: { jobId: "join-" + videoId },
      children: [{ name: "cut", queueName: "video", data: { videoId } }],
    },
    { queuesOptions: {} },
  );
}

export async function remind(ticket: number): Promise<boolean> {
  const old = await reports.getJob(`remind-${ticket}`);
  if (old) await old.remove();
  const job = await reports.add("remind", {}, { jobId: `remind-${ticket}` }).catch((error) => {
    throw new Error("no reminder", { cause: error });
  });
  return job.id !== undefined;
}

export async function handle(request: { id: number }, next: (error: unknown) => void) {
  try {
    return await reports.add("request", request);
  } catch (error) {
    return next(error);
  }
}

await reports.upsertJobScheduler("nightly", { pattern: "0 3 * * *" });
export const first = await reports.add("start", {});

import { reports } from "./queues";

export default function enqueue(name: string, data: object, options?: { delay?: number }) {
  return reports.add(name, data, options);
}

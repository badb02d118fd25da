// Answers the same requests as serve.py, with the BullMQ for Node of the folder named as the argument.
const { createRequire } = require("node:module");
const { createInterface } = require("node:readline");
const { FlowProducer, Queue, Worker } = createRequire(`${process.argv[2]}/`)("bullmq");

const values = { name: "task", job_name: "task", data: {}, repeat_opts: { every: 60000 } };
let connection, options, queue, flows;

const whole = (job) => ({ ...job, data: {}, queueName: "jobs", children: job.children?.map(whole) });

function evaluated(expression) {
  if (Array.isArray(expression)) return expression.map(evaluated);
  if (expression === null || typeof expression !== "object") return expression;
  if (expression.value) return values[expression.value];
  if (expression.jobs) {
    const jobs = evaluated(expression.jobs).map(whole);
    return expression.as === "flow" ? jobs[0] : jobs;
  }
  return Object.fromEntries(Object.entries(expression).map(([key, value]) => [key, evaluated(value)]));
}

const actions = {
  async open(url) {
    const { hostname, port } = new URL(url);
    connection = { host: hostname, port: Number(port) };
    options = { Queue: {}, Worker: {} };
    queue = new Queue("jobs", { connection });
    flows = new FlowProducer({ connection });
    await Promise.all([queue.waitUntilReady(), flows.waitUntilReady()]);
  },
  async enqueue({ call, parameters, args }) {
    const given = evaluated(args);
    const result = (parameters[0] === "flow" || given[0][0]?.children ? flows : queue)[call](...given);
    return { awaited: result instanceof Promise, none: (await result) == null };
  },
  async configure(place, given) {
    options[place] = given;
    await queue.close();
    queue = new Queue("jobs", { connection, defaultJobOptions: options.Queue });
  },
  async work(failing) {
    const ran = [];
    const worker = new Worker("jobs", null, { connection, ...options.Worker });
    for (let job; (job = await worker.getNextJob("token", { block: false })); ) {
      ran.push(job.id);
      if (failing) await job.moveToFailed(new Error("failing on purpose"), "token", false);
      else await job.moveToCompleted(null, "token", false);
    }
    await worker.close();
    return ran;
  },
  schedules: async () => (await queue.getJobSchedulers()).map(({ key }) => key),
  remove: (method, id) => queue[method](id),
  close: () => Promise.all([queue.close(), flows.close()]),
};

(async () => {
  for await (const request of createInterface({ input: process.stdin })) {
    const [action, ...args] = JSON.parse(request);
    const answer = await actions[action](...args).then(
      (result) => ({ result }),
      (error) => ({ error: error.stack }),
    );
    console.log(JSON.stringify(answer));
  }
})();

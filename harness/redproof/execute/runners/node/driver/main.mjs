// Stands in for the `vitest` or `jest` command, so it has the arguments and environment of the test script.
import { openSync, readFileSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const require = createRequire(import.meta.url);

/** `desk` is the folder with the order, the journal, and the bell that announces a further order. */
export async function main(framework, home, desk) {
  const readOrder = () => JSON.parse(readFileSync(`${desk}/order`, "utf8"));
  let order = readOrder();
  const witness = fileURLToPath(new URL("witness.cjs", import.meta.url));
  process.env.REDPROOF_DESK = desk;
  process.env.REDPROOF_SANDBOX ??= order.sandbox;
  process.env.REDPROOF_WATCH_READS = order.watch_reads ? "1" : "";
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(witness)}`;
  require(witness);
  const { record, forget } = require("./journal.cjs");
  const { exit } = process;
  const bell = openSync(`${desk}/bell`, "r");
  // The script goes on whatever the tests say, as it may have more of them to run.
  process.on("exit", (status) => {
    record({ kind: "exit", status });
    process.exitCode = 0;
  });

  try {
    record({ kind: "hello" });
    const { start } = await import(`./${framework}.mjs`);
    const args = [...process.argv.slice(2), ...order.args];
    const suite = await start({ home, args, cache: `${desk}/cache`, warm: order.warm });
    for (;;) {
      const traits = await suite.run(order);
      const stays = order.warm && traits.reusable;
      if (!stays) await suite.close();
      record({ kind: "done", ...traits, reusable: stays });
      if (!stays || !readSync(bell, Buffer.alloc(1))) break;
      order = readOrder();
      forget();
      record({ kind: "hello" });
    }
  } catch (error) {
    record({ kind: "refused", message: String(error?.message ?? error) });
  }
  exit.call(process);
}

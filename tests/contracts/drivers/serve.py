"""Answers the tests' requests with one real library, inside that library's environment."""

import asyncio
import importlib
import inspect
import json
import sys
import traceback

from base import Driver


class Server:
    def __init__(self, driver_class):
        self.driver_class = driver_class
        self.runner = asyncio.Runner()

    def open(self, url):
        self.driver = self.driver_class()
        return self.driver.open(url)

    def enqueue(self, call):
        result = self.driver.complete(self.evaluated(call))
        return {"awaited": inspect.isawaitable(result), "none": self.settled(result) is None}

    def work(self, failing):
        Driver.ran, Driver.failing = [], failing
        self.settled(self.driver.work())
        return Driver.ran

    def evaluated(self, expression):
        match expression:
            case {"value": name}:
                return self.driver.values[name]
            case {"jobs": jobs, "as": parameter}:
                return self.driver.jobs(self.evaluated(jobs), parameter)
            case {"call": method, "args": args, "kwargs": kwargs}:
                receiver = self.evaluated(expression.get("on"))
                receivers = [receiver] if receiver else self.driver.receivers(expression["parameters"])
                function = next(getattr(each, method) for each in receivers if hasattr(each, method))
                return self.driver.call(method, function, self.evaluated(args), self.evaluated(kwargs))
            case dict():
                return {key: self.evaluated(value) for key, value in expression.items()}
            case list():
                return list(map(self.evaluated, expression))
        return expression

    def settled(self, result):
        async def wait():
            return await result

        return self.runner.run(wait()) if inspect.isawaitable(result) else result

    def answer(self, action, *args):
        try:
            result = self.settled(getattr(self if hasattr(self, action) else self.driver, action)(*args))
        except Exception:
            return {"error": traceback.format_exc()}
        return {"result": result}


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    server = Server(importlib.import_module(sys.argv[1]).Library)
    for request in sys.stdin:
        print(json.dumps(server.answer(*json.loads(request)), default=repr), file=answers, flush=True)

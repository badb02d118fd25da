"""Calls a real queue library exactly as its profile describes it.

The library runs in another process (see drivers/), which is sent each call as JSON:
`{"value": name}` is the driver's example for a parameter, and `{"call": ...}` and `{"jobs": ...}` nest.
"""

import json
import select

PATIENCE = 60


class RefusedError(Exception):
    """The library raised."""


class Library:
    def __init__(self, profile, process):
        self.profile = profile
        self.process = process

    def ask(self, action, *args):
        print(json.dumps([action, *args]), file=self.process.stdin, flush=True)
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], f"no answer to {action}"
        answer = json.loads(self.process.stdout.readline())
        if "error" in answer:
            raise RefusedError(answer["error"])
        return answer.get("result")

    def enqueue(self, job_id, **options):
        """Through the profile's first call."""
        call = self.profile.calls[0]
        return self.send(call, call.methods[0], options | ({} if job_id is None else {call.id: job_id}))

    def send(self, call, method, options, *, by_name=False, child_options=None):
        named = {name: {"value": name} for name in call.parameters[: call.required]}
        if call.task and not call.each:
            named[call.task] = {"value": call.task}
        receiver = None
        if call.each:
            children = {call.children: [_job(call, child_options)]} if child_options else {}
            named[call.each] = {"jobs": [_job(call, options) | children], "as": call.each}
        elif call.via and call.parameters:
            named[call.parameters[0]] = _call(call.via, call.via_parameters, options, by_name)
        elif call.via and (options or not call.via_parameters):
            receiver = _call(call.via, call.via_parameters, options, by_name)
        else:
            named |= _placed(call, options)
        return self.ask("enqueue", _call(method, call.parameters, named, by_name) | {"on": receiver})

    def work(self, *, failing=False):
        """Runs the waiting jobs, and returns the id that each one saw."""
        return self.ask("work", failing)


def _job(call, options):
    return {call.task: {"value": call.task}} | _placed(call, options)


def _placed(call, options):
    return {call.options: options} if call.options else options


def _call(method, parameters, named, by_name):
    given = [index for index, name in enumerate(parameters) if name in named]
    leading = () if by_name or not given else parameters[: given[-1] + 1]
    return {
        "call": method,
        "parameters": parameters,
        "args": [named.get(name, {"value": name}) for name in leading],
        "kwargs": {name: value for name, value in named.items() if name not in leading},
    }

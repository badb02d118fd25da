"""python -m incident CLASS: play one story and print what happened as JSON."""

import argparse
import asyncio
import json
import logging

from incident.stories import Steps, colon_job_id, fixed_job_id, swallowed_catch
from testbed import running_service

STORIES = {"colon-job-id": colon_job_id, "swallowed-catch": swallowed_catch, "fixed-job-id": fixed_job_id}


async def play(name: str) -> None:
    steps = Steps()
    async with running_service() as app:
        harmed = await STORIES[name](app, steps)
    print(json.dumps({"harmed": harmed, "steps": steps}, indent=2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m incident", description="Play one story of the incident.")
    parser.add_argument("story", choices=STORIES)
    # The steps are what users see, and they do not see the service's log.
    logging.disable()
    asyncio.run(play(parser.parse_args().story))

"""Job ids: the rules of BullMQ for Node, and a builder that keeps to them."""

import re
from decimal import Decimal


class InvalidJobId(ValueError):
    pass


def build_job_id(*parts: object) -> str:
    job_id = "-".join(str(part).replace(":", "-") for part in parts)
    if job_id.isdigit():
        raise InvalidJobId(f"{job_id} is a number; give it a prefix")
    return job_id


def validate_job_id(job_id: str) -> None:
    """Refuse what `Queue.add` refuses in Node, in the same words."""
    if job_id == "0" or job_id.startswith("0:"):
        raise InvalidJobId("JobId cannot be '0' or start with '0:'")
    if _is_javascript_integer(job_id):
        raise InvalidJobId("Custom Id cannot be integers")
    if job_id.count(":") not in (0, 2):
        raise InvalidJobId("Custom Id cannot contain :")


def _is_javascript_integer(text: str) -> bool:
    """Whether `parseInt` gives a number that prints as `text` again, which "007" and 2**53 + 1 do not."""
    if not re.fullmatch(r"-?[1-9][0-9]{0,20}", text):
        return text == "NaN"
    return Decimal(repr(float(text))) == Decimal(text)

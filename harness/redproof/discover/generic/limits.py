"""Refuses a file that would take libcst minutes, or overflow its stack and end the process."""

import re

LARGEST_FILE = 2_000_000
# Operators, brackets and `elif`s on the way from a module to its innermost value.
DEEPEST_NESTING = 1_000

_PIECE = re.compile(
    r"""(?P<text> \#[^\r\n]* | \\\r?\n
        | (?P<quote>"{3}|'{3}) (?:\\.|.)*? (?P=quote) | "(?:\\.|[^"\r\n])*+" | '(?:\\.|[^'\r\n])*+')
    | (?P<open>[(\[{]) | (?P<close>[)\]}]) | (?P<comma>[,;]) | (?P<newline>[\r\n])
    | (?P<link>[-+*/%@&|^~.<>:] | \b(?:and|or|not|if|for|await)\b)""",
    re.VERBOSE | re.DOTALL,
)
_FIELD = re.compile(r"\{([^}]*)")
_BRANCH = re.compile(r"^([ \t]*)(el)?if\b", re.MULTILINE)


def check_limits(code: str) -> None:
    if len(code) > LARGEST_FILE:
        raise ValueError(f"it is longer than {LARGEST_FILE:,} characters")
    if _nests_too_deeply(code) or _branches_too_often(code):
        raise ValueError(f"it nests more than {DEEPEST_NESTING:,} levels deep")


def _nests_too_deeply(code: str) -> bool:
    depth = 0
    outer = [0]
    for piece in _PIECE.finditer(code):
        match piece.lastgroup:
            case "link":
                depth += 1
            case "open":
                depth += 1
                outer.append(depth)
            case "close" if len(outer) > 1:
                depth = outer.pop()
            case "comma":
                depth = outer[-1]
            case "newline" if len(outer) == 1:
                depth = 0
            case "text" if len(piece[0]) > DEEPEST_NESTING and _is_formatted(code, piece.start()):
                if any(map(_nests_too_deeply, _FIELD.findall(piece[0]))):
                    return True
        if depth > DEEPEST_NESTING:
            return True
    return False


def _is_formatted(code: str, quote: int) -> bool:
    return bool(re.search(r"(?i)[ft]r?$", code[max(quote - 2, 0) : quote]))


def _branches_too_often(code: str) -> bool:
    chains: dict[str, int] = {}
    for indent, continued in _BRANCH.findall(code):
        chains[indent] = chains.get(indent, 0) + 1 if continued else 0
        if chains[indent] > DEEPEST_NESTING:
            return True
    return False

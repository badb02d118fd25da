"""Random modules that compile, with odd spacing and every construct that an operator changes."""

import random

import libcst

from generic.helpers import meaning

ATOMS = [
    "a",
    "b",
    "None",
    "True",
    "False",
    "0",
    "0x1F",
    "1.5",
    "2j",
    "'é'",
    '"Ab\\n"',
    "r'\\d'",
    "b'x'",
    "''",
]
EXPRESSIONS = [
    *(f"@ {operator} @" for operator in ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"]),
    *(f"@ {operator} @" for operator in ["<", "<=", ">", ">=", "==", "!=", "and", "or"]),
    *["@ is not @", "(@) in(@) ", "@ not  in @", "(not @)", "(not(@))", "~@", "-@", "+ @", "(@)", "[@, @]"],
    *["(@ if @ else @)", "(lambda: @)", "(w := @)", "f(@)", "f(@, @)", "f(@, *a, k=@,)", "dict(k=@, j=@)"],
    *["f(\n @,  # why\n @\n)", "(@ +\n @)", "a.lower()", "(@).split(@, 1)", "deepcopy(@)", "a[@:@]"],
    *["len(@)", "f(x for x in (@))", "f'{a + 1!r:>{b - 1}}'", "(@ if (@ and\n  @) else @)"],
]
STATEMENTS = [
    *["a = @", "a: int = @", "a += @", "a**=@; b = @", "a = b = @", "assert @, @", "return~(@)", "return @"],
    *["if @:\n$\nelse:\n$", "while @:\n$\n\tbreak", "for a in @:\n$\n\tif @: continue"],
    *["try:\n$\nexcept (A, B):\n$", "with @ as a:\n$", "def inner(p=@):\n$"],
    "match @:\n\tcase -1 | 'a':\n\t\ta = @\n\t# why\n\tcase {1: a, 2: b} if @: pass\n\tcase _:\n\t\tb = @",
]


def random_module(seed):
    chance = random.Random(seed)
    while True:
        code = f"def run(a, b):\n{_block(chance, 2)}\n{_block(chance, 1)}" + chance.choice(["", "\n"])
        code = code.replace("\t", chance.choice(["\t", "  "])).replace("\n", chance.choice(["\n", "\r\n"]))
        try:
            meaning(code)
            libcst.parse_module(code)  # It refuses a few valid spacings, such as `a in(b if c else d)`.
        except SyntaxError:
            continue
        return code.encode()


def _block(chance, depth):
    shape = chance.choice([shape for shape in STATEMENTS if depth or "$" not in shape])
    code = _filled(
        _filled(shape, "@", lambda: _expression(chance, 2)), "$", lambda: _block(chance, depth - 1)
    )
    return "\n".join(f"\t{line}" for line in code.split("\n"))


def _expression(chance, depth):
    if not depth or chance.random() < 0.3:
        return chance.choice(ATOMS)
    return _filled(chance.choice(EXPRESSIONS), "@", lambda: _expression(chance, depth - 1))


def _filled(shape, hole, part):
    first, *rest = shape.split(hole)
    return first + "".join(part() + piece for piece in rest)

"""The settings that tell discovery about a project's own queue calls and classes."""

import msgspec


class Declarations(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    pass

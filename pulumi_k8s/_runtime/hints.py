"""The aliases that the stubs write inputs with.

`pulumi.Input[XDict]` names the TypedDict three times: plain, in an Awaitable and in an Output. Nested, that makes
mypy's time and memory for one misspelt key exponential in its depth. These aliases name it once, and take any
mapping or sequence from an Output; the checks at run time cover what that lets through.
"""

from collections.abc import Awaitable, Mapping, Sequence
from typing import TypeAlias, TypeVar

from pulumi import Output

_Dict = TypeVar("_Dict")
_Args = TypeVar("_Args")
_Item = TypeVar("_Item")

InputObject: TypeAlias = (
    _Dict | _Args | Output[_Args | Mapping[str, object] | None] | Awaitable[_Args | Mapping[str, object] | None]
)
InputList: TypeAlias = Sequence[_Item] | Output[Sequence[object] | None] | Awaitable[Sequence[object] | None]
InputMap: TypeAlias = Mapping[str, _Item] | Output[Mapping[str, object] | None] | Awaitable[Mapping[str, object] | None]

"""The aliases that the stubs write inputs with.

`pulumi.Input[XDict]` names the TypedDict three times: plain, in an Awaitable and in an Output. Nested, that makes
mypy's time and memory for one misspelt key exponential in its depth. These aliases name it once, and take any
mapping or sequence from an Output; the checks at run time cover what that lets through.
"""

from collections.abc import Awaitable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from pulumi import Output

_Dict = TypeVar("_Dict")
_Args = TypeVar("_Args")
_Item = TypeVar("_Item")

InputObject: TypeAlias = (
    _Dict | _Args | Output[_Args | Mapping[str, Any] | None] | Awaitable[_Args | Mapping[str, Any] | None]
)
InputMap: TypeAlias = Mapping[str, _Item] | Output[Mapping[str, Any] | None] | Awaitable[Mapping[str, Any] | None]
InputList: TypeAlias = Sequence[_Item] | Output[Sequence[Any] | None] | Awaitable[Sequence[Any] | None]
# Without None, so that a program can read the list back and extend it in an `apply`.
RequiredInputList: TypeAlias = Sequence[_Item] | Output[Sequence[Any]] | Awaitable[Sequence[Any]]

"""Small changes to a valid manifest. They know nothing of the schema or of the checks, and many leave it valid."""

_GONE = object()


def places(value, path=()):
    """Every value below the top, with its path. The kind stays as it is, and so does the namespace of the request."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        if (*path, key) not in (("apiVersion",), ("kind",), ("metadata", "namespace")):
            yield (*path, key), item
            yield from places(item, (*path, key))


def changed(manifest, path, value=_GONE):
    """A copy with another value at the path, or with none. It shares what is not on the path."""
    result = holder = manifest.copy()
    for key in path[:-1]:
        holder[key] = holder[key].copy()
        holder = holder[key]
    if value is _GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return result


def mutations(manifest):
    """Each as `(name, path, make)`, where `make()` gives the manifest."""
    for path, value in places(manifest):
        yield "remove", path, lambda path=path: changed(manifest, path)
        for name, other in _other_values(value):
            yield name, path, lambda path=path, other=other: changed(manifest, path, other)
        for name, target in _other_places(path):
            yield name, path, lambda path=path, to=target, value=value: changed(changed(manifest, path), to, value)


def _other_values(value):
    yield "null", None
    if isinstance(value, bool):
        yield "flip", not value
        yield "wrong type", str(value).lower()
    elif isinstance(value, int):
        yield from (("other number", other) for other in (0, -1, value + 1, value * 1000, 2**31))
        yield from (("wrong type", other) for other in (str(value), value + 0.5))
    elif isinstance(value, str):
        yield "empty", ""
        yield "other case", value.lower() if value != value.lower() else value.capitalize()
        yield from (("other text", other) for other in (f"{value}2", f"{value}.x", f"1{value}", value[:-1]))
        yield from (("odd characters", other) for other in (f"{value}_x", f"{value} x", f"{value}/x", f"-{value}"))
        yield "long text", value + "x" * 64
        yield from (("wrong type", other) for other in (8080, [value]))
    elif isinstance(value, list):
        yield "empty", []
        yield "repeat an item", value + value[-1:]
        yield from (("wrong type", first) for first in value[:1])
    else:
        yield "empty", {}
        yield "wrong type", [value]
        yield "add a key", value | {"extra": "x"}


def _other_places(path):
    key = path[-1]
    if isinstance(key, str):
        middle = len(key) // 2
        yield "misspell a key", (*path[:-1], key[:middle] + key[middle + 1 :])
        outer = [length for length in range(len(path) - 1) if isinstance(path[length], str)]
        if outer and (outer[-1] or key not in ("apiVersion", "kind")):
            yield "move a key up", (*path[: outer[-1]], key)

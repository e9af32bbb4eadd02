"""An enum has "" exactly where the real server accepts it."""

from pulumi_k8s_generator.model import ListOf, Ref, Scalar
from pulumi_k8s_generator.model.snapshot import at_release

# The server ignores or forbids these on creation.
UNJUDGED = ("status", "ephemeralContainers")


def enum_fields(package, token, wrap, seen):
    """Each enum field that a type reaches, with a function that nests a value for it in an object."""
    if token in seen:
        return
    seen.add(token)
    for prop in package.types[token].properties:
        is_list = isinstance(prop.shape, ListOf)
        shape = prop.shape.item if is_list else prop.shape

        def nest(value, name=prop.name, is_list=is_list):
            return wrap({name: [value] if is_list else value})

        if isinstance(shape, Ref) and prop.name not in UNJUDGED:
            yield from enum_fields(package, shape.token, nest, seen)
        elif isinstance(shape, Scalar) and shape.enum:
            yield f"{token.module}:{token.name}.{prop.name}", shape.enum, nest


def test_empty_values(package, api_server):
    package = at_release(package, "1.34")

    def complaints(kind, url, fields):
        body = {"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": "probe"}, **fields}
        status, answer = api_server.request("POST", f"{url}?dryRun=All", body)
        causes = answer.get("details", {}).get("causes", []) if status == 422 else []
        return {(cause.get("field"), cause.get("reason")) for cause in causes}

    seen, judged = set(), {}
    for token in sorted(package.kinds, key=lambda token: (token.name != "Pod", token)):
        if token.group == "meta":
            continue
        root = "/api/v1" if token.group == "core" else f"/apis/{token.module}"
        plural = next(r["name"] for r in api_server.get(root)["resources"] if r["kind"] == token.name)
        url = f"{root}{'/namespaces/default' if package.kinds[token].namespaced else ''}/{plural}"
        for place, values, nest in enum_fields(package, token, lambda fields: fields, seen):
            # The objects are otherwise incomplete, so only complaints that a right value does not draw count.
            usual = complaints(token, url, nest(next(filter(None, values))))
            wrong, empty = (
                {path for path, _ in complaints(token, url, nest(value)) - usual} for value in ("Wrong", "")
            )
            if wrong:
                judged[place] = ("" in values, not wrong & empty)
    assert len(judged) >= 60
    assert {place: both for place, both in judged.items() if both[0] != both[1]} == {}

"""Small models, written by hand."""

from pulumi_k8s_generator.model import Kind, ObjectType, Package, Property, Ref, Scalar, Token

STRING, BOOLEAN, ANY = Scalar("string"), Scalar("boolean"), Scalar("any")
INT32, INT64 = Scalar("integer", "int32"), Scalar("integer", "int64")
NOTHING = Package({}, {})


def token(name):
    """`Widget` is in example.com/v1; `apps/v2/Widget` is not."""
    module, _, name = name.rpartition("/")
    return Token(module or "example.com/v1", name)


def ref(name):
    return Ref(token(name))


def package(types, kinds=("Widget",), open_types=()):
    """`types` is {type: {field: shape}}. A field that ends in `!` is required."""

    def object_type(name, fields):
        properties = (
            Property(key.removesuffix("!"), fields[key], required=key.endswith("!")) for key in sorted(fields)
        )
        return ObjectType(token(name), tuple(properties), open=name in open_types)

    return Package(
        {token(name): object_type(name, fields) for name, fields in types.items()},
        {token(name): Kind(token(name), token(name)) for name in kinds},
    )

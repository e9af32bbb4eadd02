from dataclasses import replace

import pytest

from pulumi_k8s_generator.errors import GeneratorError
from pulumi_k8s_generator.model import Kind, Lifespan, ListOf, ObjectType, Package, PastForm, Property, Scalar, Token
from pulumi_k8s_generator.model.snapshot import at_release
from pulumi_k8s_generator.sources import fixups, kinds
from pulumi_k8s_generator.sources.enums import enum_of, with_enums
from pulumi_k8s_generator.sources.merge import merge

KITE = Token("toys/v1", "Kite")
TEXT, NUMBER = Scalar("string"), Scalar("integer")
NOTHING = Package({}, {})


def release(*properties, token=KITE):
    return Package({token: ObjectType(token, properties)}, {token: Kind(token, token)})


def only_property(package, token=KITE):
    (prop,) = package.types[token].properties
    return prop


def test_lifespans_are_relative_to_the_owner():
    field = Property("a", TEXT)
    merged = merge({"1.10": release(field), "1.9": release(field), "1.8": NOTHING, "1.11": NOTHING})
    assert merged.releases == ("1.8", "1.9", "1.10", "1.11")
    assert merged.kinds[KITE].lifespan == merged.types[KITE].lifespan == Lifespan("1.9", "1.11")
    assert only_property(merged).lifespan == Lifespan()


def test_removed_field_stays_but_is_not_required():
    merged = merge({"1.1": release(Property("a", TEXT, required=True)), "1.2": release()})
    assert only_property(merged) == Property(
        "a", TEXT, lifespan=Lifespan(removed="1.2"), past=(PastForm("1.2", TEXT, True),)
    )


def test_newest_description_wins_unless_it_is_empty():
    merged = merge({f"1.{n}": release(Property("a", TEXT, text)) for n, text in enumerate(("old", "new", ""))})
    assert only_property(merged).description == "new"


def test_snapshots_give_each_release_back():
    forms = [None, (TEXT, True), (TEXT, False), None, (NUMBER, False), (NUMBER, True), None]
    releases = {
        f"1.{n}": release(Property("a", form[0], required=form[1])) if form else release()
        for n, form in enumerate(forms)
    }
    merged = merge(releases)
    assert only_property(merged).lifespan == Lifespan("1.1", "1.6", ("1.3",))
    for name, form in zip(releases, forms, strict=True):
        properties = at_release(merged, name).types[KITE].properties
        assert [(prop.shape, prop.required) for prop in properties] == ([form] if form else [])


def test_unknown_release_lists_the_known_ones():
    with pytest.raises(GeneratorError, match=r"'1\.3'; the known ones are 1\.1, 1\.2"):
        at_release(merge({"1.1": NOTHING, "1.2": NOTHING}), "1.3")


def test_enum_comes_from_the_nearest_earlier_source():
    def having(*values):
        return release(Property("a", ListOf(Scalar("string", enum=values))))

    releases = {"1.1": having(), "1.2": having(), "1.3": having(), "1.4": having("y", "x"), "1.5": having()}
    filled = with_enums(releases, {"1.2": having("x")})
    assert [enum_of(only_property(package).shape) for package in filled.values()] == 3 * [("x",)] + 2 * [("x", "y")]
    assert only_property(filled["1.1"]).shape.item.enum_may_grow


@pytest.mark.parametrize(
    ("module", "description", "expected"),
    [("toys/v2", "X only.", ("x",)), ("toys/v2", "X or Y.", ()), ("tools/v1", "X only.", ())],
)
def test_enum_reaches_another_version_only_if_described_alike(module, description, expected):
    other = Token(module, "Kite")
    served = release(Property("a", Scalar("string", enum=("x",)), "X only."))
    both = {
        **release(Property("a", TEXT, "X only.")).types,
        **release(Property("a", TEXT, description), token=other).types,
    }
    filled = with_enums({"1.1": Package(both, {})}, {"1.1": served})
    assert only_property(filled["1.1"], other).shape.enum == expected


def test_fixup_must_change_some_release():
    hide = fixups.FixUp("hide a", "it is a key", fixups.on_property("toys:Kite.a", lambda p: replace(p, secret=True)))
    fixed = fixups.apply_to_each([hide], {"1.1": NOTHING, "1.2": release(Property("a", TEXT))})
    assert only_property(fixed["1.2"]).secret
    with pytest.raises(GeneratorError, match=r"'hide a' matches nothing.*it is a key"):
        fixups.apply_to_each([hide], fixed)


def test_scope_is_never_guessed(package):
    served = {token: True for token in package.kinds if token.name not in kinds._UNSERVED_KIND_IS_NAMESPACED}
    with pytest.raises(GeneratorError, match="no source gives the scope of Kite"):
        kinds.with_scopes(replace(package, kinds={**package.kinds, **release().kinds}), served)
    with pytest.raises(GeneratorError, match="the scope of Status matches nothing"):
        kinds.with_scopes(package, {**served, Token("meta/v1", "Status"): False})


def test_a_namesake_in_another_group_has_its_own_scope(package):
    rbac = "rbac.authorization.k8s.io"
    new, other = Token("toys/v1", "Role"), Token("games/v1", "Role")
    served = {
        token: kind.namespaced
        for token, kind in package.kinds.items()
        if token.name not in kinds._UNSERVED_KIND_IS_NAMESPACED and token != Token(f"{rbac}/v1beta1", "Role")
    } | {new: False}
    package = replace(package, kinds={**package.kinds, new: Kind(new, new)})
    scoped = kinds.with_scopes(package, served).kinds
    roles = {(token.group, kind.namespaced) for token, kind in scoped.items() if token.name == "Role"}
    assert roles == {(rbac, True), ("toys", False)}
    with pytest.raises(GeneratorError, match="no source gives the scope of kubernetes:games/v1:Role"):
        kinds.with_scopes(replace(package, kinds={**package.kinds, other: Kind(other, other)}), served)


def test_removed_kind_needs_a_successor():
    with pytest.raises(GeneratorError, match="nothing succeeds the removed kind kubernetes:toys/v1:Kite"):
        kinds.with_replacements(merge({"1.1": release(), "1.2": NOTHING}))
    with pytest.raises(GeneratorError, match=r"what succeeds AuditSink, .* matches nothing"):
        kinds.with_replacements(NOTHING)

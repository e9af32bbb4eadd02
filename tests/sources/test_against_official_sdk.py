"""The model has all that `pulumi_kubernetes` has, and demands no more."""

import importlib.util
import inspect
import pkgutil
import re

import pulumi
import pulumi_kubernetes as official
import pytest

from pulumi_k8s_generator.model import Role, Token, refs_in
from pulumi_k8s_generator.model.derive import derive
from pulumi_k8s_generator.model.tokens import PROVIDER

OFFICIAL_RELEASE = "1.37"  # the newest that the official SDK has
# Kubernetes served these in releases that the official SDK skips.
OUR_OWN_KINDS = {
    Token("certificates.k8s.io/v1alpha1", "PodCertificateRequest"),
    Token("storage.k8s.io/v1alpha1", "CSIStorageCapacity"),
}
RUN_IN_PYTHON = {Token("helm.sh/v3", name) for name in ("Chart", "ChartOpts", "FetchOpts", "LocalChartOpts")}


@pytest.fixture(scope="module")
def derived(package):
    return derive(package)


@pytest.fixture(scope="module")
def modules(derived):
    """Each versioned module of the official SDK, by the module of its tokens."""
    tokens = (*derived.types, *(resource.token for resource in derived.resources))
    by_path = {f"{token.group.split('.')[0]}.{token.version}": token.module for token in tokens}
    found = {"index": official}
    for group in pkgutil.iter_modules(official.__path__):
        if group.ispkg:
            for version in pkgutil.iter_modules(importlib.import_module(f"{official.__name__}.{group.name}").__path__):
                if version.ispkg:
                    path = f"{group.name}.{version.name}"
                    found[by_path[path]] = importlib.import_module(f"{official.__name__}.{path}")
    return found


@pytest.fixture(scope="module")
def resources(modules, derived):
    """Each resource of the official SDK: its class, its Args class, and ours."""
    ours = {resource.token: resource for resource in derived.resources}
    return [
        (cls, getattr(module, f"{name}InitArgs", None) or getattr(module, f"{name}Args"), ours[Token(key, name)])
        for key, module in modules.items()
        for name, cls in vars(module).items()
        if inspect.isclass(cls) and issubclass(cls, pulumi.Resource) and Token(key, name) not in RUN_IN_PYTHON
    ]


@pytest.fixture(scope="module")
def types(modules, derived):
    """Each nested input class and output class of the official SDK, and our type."""
    found = []
    for key, module in modules.items():
        for holder, suffix in (("_inputs", "Args"), ("outputs", "")):
            if importlib.util.find_spec(f"{module.__name__}.{holder}"):
                classes = importlib.import_module(f"{module.__name__}.{holder}")
                names = [name for name in classes.__all__ if name.endswith(suffix)]
                found += [(getattr(classes, n), derived.types[Token(key, n.removesuffix(suffix))]) for n in names]
    return found


def getters(cls):
    """By Python name: the name as Kubernetes spells it, and the getter."""
    return {
        name: (member.fget._pulumi_name.replace("_", "-"), member.fget)
        for name, member in vars(cls).items()
        if isinstance(member, property)
    }


def required(cls):
    parameters = inspect.signature(cls.__init__).parameters
    return {wire: parameters[name].default is inspect.Parameter.empty for name, (wire, _) in getters(cls).items()}


def assert_covers(cls, properties):
    theirs, ours = required(cls), {prop.name: prop for prop in properties}
    assert theirs.keys() <= ours.keys(), cls
    for name, prop in ours.items():
        if prop.required:
            assert theirs.get(name), f"{cls}: we alone require {name}"
        elif theirs.get(name):
            # The official SDK keeps some demands that Kubernetes has since dropped.
            assert any(form.required for form in prop.past), f"{cls}: it alone requires {name}"


def test_kinds(package, resources):
    theirs = {ours.token for _, _, ours in resources if ours.role is Role.KIND}
    assert len(theirs) == 184
    later = package.releases[package.releases.index(OFFICIAL_RELEASE) + 1 :]
    assert {
        token for token, kind in package.kinds.items() if kind.lifespan.since not in later
    } - theirs == OUR_OWN_KINDS
    assert sum(ours.role is Role.LIST for _, _, ours in resources) == 181
    assert {ours.token for _, _, ours in resources if not ours.kind} == package.resources.keys()


def test_resource_inputs_and_their_order(resources):
    for cls, args, ours in resources:
        assert_covers(args, ours.inputs)
        positional = [name for name in inspect.signature(cls._internal_init).parameters if name in getters(args)]
        assert [getters(args)[name][0] for name in positional] == [prop.name for prop in ours.inputs], cls


def test_resource_outputs(resources):
    for cls, _, ours in resources:
        assert {wire for wire, _ in getters(cls).values()} == {prop.name for prop in ours.outputs}, cls


def test_types(types):
    assert len(types) > 4000
    for cls, ours in types:
        assert_covers(cls, ours.properties)


def test_fields_refer_to_the_same_types(types):
    differing = set()
    for cls, ours in types:
        if cls.__name__.endswith("Args") and not ours.patch_of:
            shapes = {prop.name: prop.shape for prop in ours.properties}
            for wire, getter in getters(cls).values():
                theirs = set(re.findall(r"(\w+)Args'", str(getter.__annotations__["return"])))
                if theirs != {ref.token.name for ref in refs_in(shapes[wire])}:
                    differing.add(f"{ours.token.module}:{ours.token.name}.{wire}")
    assert differing == {"networking.k8s.io/v1beta1:IngressClassSpec.parameters"}  # 1.21 gave it more fields


def test_aliases_and_constants(resources, monkeypatch):
    sent = []
    monkeypatch.setattr(pulumi.CustomResource, "__init__", lambda _, *request: sent.append(request))
    for cls, args, ours in resources:
        if ours.role not in (Role.COMPONENT, Role.PROVIDER):
            cls("name", **{name: {} for name, (wire, _) in getters(args).items() if required(args)[wire]})
            token, _, props, options = sent.pop()
            assert token == str(ours.token)
            aliases = ours.aliases
            if ours.token.name.startswith("PodCertificateRequest"):  # we alone have its v1alpha1
                aliases = [alias for alias in aliases if alias.version != "v1alpha1"]
            theirs = [alias.type_ for alias in options.aliases or ()]
            if ours.token.name.startswith("CSIStorageCapacity"):
                theirs.sort()  # it lists v1alpha1 last; the order means nothing to the engine
            assert theirs == [str(alias) for alias in aliases]
            values = {wire: vars(props)[name] for name, (wire, _) in getters(args).items()}
            assert all(values[prop.name] == prop.const for prop in ours.inputs if prop.const), cls


def test_provider_reads_the_same_variables(package, monkeypatch):
    owners = {official.ProviderArgs: package.resources[PROVIDER].inputs}
    for name in ("HelmReleaseSettings", "KubeClientSettings"):
        owners[getattr(official, f"{name}Args")] = package.types[Token("index", name)].properties
    monkeypatch.delenv("KUBECONFIG")
    for cls, properties in owners.items():
        for prop in properties:
            with monkeypatch.context() as patch:
                patch.setenv(prop.env or f"PULUMI_K8S_{re.sub('(?=[A-Z])', '_', prop.name).upper()}", "1")
                given = [wire for wire, getter in getters(cls).values() if getter(cls()) is not None]
            assert given == ([prop.name] if prop.env else [])


def test_service_type(package):
    (enum,) = package.enums.values()
    assert enum.token == Token("core/v1", "ServiceSpecType")
    assert set(enum.values) == {member.value for member in official.core.v1.ServiceSpecType}

import ast
import itertools

import pytest

from pulumi_k8s_generator.python.names import class_name, field_names, snake_case
from pulumi_k8s_generator.python.writer import Writer


@pytest.mark.parametrize(
    ("wire", "python"),
    [
        ("podIPs", "pod_ips"),
        ("nonResourceURLs", "non_resource_urls"),
        ("openAPIV3Schema", "open_apiv3_schema"),
        ("stubPKCS10Request", "stub_pkcs10_request"),
        ("fieldsV1", "fields_v1"),
        ("JSONPath", "json_path"),
        ("Port", "port"),
        ("exec", "exec_"),
        ("from", "from_"),
        ("$ref", "_ref"),
        ("2fa", "_2fa"),
        ("x-kubernetes-list-type", "x_kubernetes_list_type"),
    ],
)
def test_snake_case(wire, python):
    assert snake_case(wire) == python


def test_colliding_fields_get_distinct_names_whatever_their_order():
    for order in itertools.permutations(["proxyURL", "proxyUrl", "proxy_url"]):
        assert field_names(order) == {"proxy_url": "proxy_url", "proxyURL": "proxy_url_", "proxyUrl": "proxy_url__"}


def test_a_top_level_field_does_not_hide_a_member_of_the_resource():
    assert field_names(["opts", "id", "_name"], on_resource=True) == {
        "opts": "opts_",
        "id": "id_",
        "_name": "field_name",
    }


@pytest.mark.parametrize("name", ["my-kind", "3d", "None", "outputs", "../x", "é", '"); import os'])
def test_a_class_name_is_always_an_identifier(name):
    assert isinstance(ast.parse(class_name(name), mode="eval").body, ast.Name)


@pytest.mark.parametrize("text", ['a """ b', '""""', 'ends in "', "ends in \\", "a\\nb", "a\rb\x00\u2028c", "é\n x"])
def test_a_description_stays_text(text):
    writer = Writer()
    writer.docstring(text)
    (statement,) = ast.parse(writer.text()).body
    assert statement.value.value == text

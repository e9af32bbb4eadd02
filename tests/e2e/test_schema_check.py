"""schema.json is a valid Pulumi package schema, by the judgement of the Pulumi CLI."""

import json
from pathlib import Path

SCHEMA = Path(__file__).resolve().parents[2] / "schema.json"


def test_schema_passes(stack):
    result = stack("", kubeconfig=None).pulumi("schema", "check", SCHEMA, check=False)
    assert result.ok, result.output


def test_the_check_can_fail(stack):
    schema = json.loads(SCHEMA.read_bytes())
    del schema["types"]["kubernetes:core/v1:PodSpec"]
    project = stack("", kubeconfig=None)
    result = project.pulumi("schema", "check", project.write("broken.json", json.dumps(schema)), check=False)
    assert not result.ok and "PodSpec" in result.output

import json
import subprocess

import pytest
import yaml


@pytest.fixture(params=["libyaml", "pure-python"])
def each_parser(request, monkeypatch):
    if request.param == "pure-python":
        monkeypatch.delattr(yaml, "CBaseLoader", raising=False)


@pytest.fixture(scope="session")
def kubectl_reads(tool_path, tmp_path_factory):
    """The objects that kubectl finds in some bytes, or None if it refuses them. It contacts no server."""
    home = tmp_path_factory.mktemp("kubectl")
    command = [tool_path / "kubectl", "patch", "--local", "-f", "-", "--type=merge", "-p", "{}", "-o", "json"]
    # Go prints a large float without a point.
    decoder = json.JSONDecoder(parse_int=lambda text: int(text) if -(2**63) <= int(text) < 2**63 else float(text))

    def read(data):
        environment = {"HOME": str(home), "KUBECONFIG": str(home / "none")}
        result = subprocess.run(command, input=data, capture_output=True, env=environment, timeout=60)
        if result.returncode:
            return None
        objects, rest = [], result.stdout.decode().strip()
        while rest:
            value, end = decoder.raw_decode(rest)
            objects.append(value)
            rest = rest[end:].lstrip()
        return objects

    return read

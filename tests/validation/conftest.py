import pytest

import pulumi_k8s
from tests.support.monitor import Recording, run


@pytest.fixture
def refusal():
    """The message with which a program is stopped."""

    def message(program, **options):
        recording = Recording()
        with pytest.raises(pulumi_k8s.ValidationError) as raised:
            run(program, recording=recording, **options)
        assert "d" not in [request["name"] for request in recording.requests], "it must not be registered"
        return str(raised.value)

    return message

"""Runs a program against a stand-in for Pulumi's engine, which records requests and echoes inputs as outputs."""

import asyncio
import contextvars
import logging
from dataclasses import dataclass, field

import pulumi
from google.protobuf import json_format, struct_pb2
from pulumi.runtime import mocks, stack
from pulumi.runtime.proto import provider_pb2, resource_pb2

SIGNATURE = "4dabf18193072939515e22adb298388d"
UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
_SECRET = "1b47061264138c4ac30d75fd1eb44270"
# Older releases of pulumi answer with the provider's message.
_InvokeResponse = getattr(resource_pb2, "ResourceInvokeResponse", provider_pb2.InvokeResponse)


def secret(value):
    """A secret, as it travels to and from the engine."""
    return {SIGNATURE: _SECRET, "value": value}


@dataclass
class Recording:
    requests: list = field(default_factory=list)
    """RegisterResource and ReadResource requests as dicts, without the stack's own."""
    invokes: list = field(default_factory=list)
    outputs: dict = field(default_factory=dict)
    """What was registered as the outputs of the stack and of components, by URN."""
    warnings: list = field(default_factory=list)

    def request(self, name):
        (found,) = [request for request in self.requests if request["name"] == name]
        return found

    def inputs(self, name):
        return self.request(name).get("object", {})

    @property
    def exports(self):
        return next(outputs for urn, outputs in self.outputs.items() if "::pulumi:pulumi:Stack::" in urn)


def run(program, *, preview=False, config=None, respond=None, invoke=None, recording=None):
    """Run `program()` to its end. `respond(request)` gives a resource's outputs, and `invoke(request)` an answer.

    Pass a `recording` to look at it after the program has raised.
    """
    recording = recording or Recording()
    monitor = _Monitor(recording, preview, respond, invoke)
    logger = logging.Logger("engine", logging.WARNING)
    logger.addHandler(_Collect(recording.warnings))

    async def main():
        asyncio.get_running_loop().set_exception_handler(lambda *_: None)  # as Pulumi's own launcher does
        pulumi.runtime.reset_options()  # set_mocks alone keeps the Outputs of an earlier run
        pulumi.runtime.set_all_config(dict(config or {}))
        pulumi.runtime.set_mocks(monitor.mocks, preview=preview, logger=logger, monitor=monitor)
        await pulumi.runtime.get_root_resource().urn.future()
        pulumi.runtime.settings.ROOT.set(None)  # that one has finished, and takes no more exports
        await stack.run_in_stack(program)

    contextvars.Context().run(asyncio.run, main())
    return recording


class _Collect(logging.Handler):
    def __init__(self, messages):
        super().__init__()
        self._messages = messages

    def emit(self, record):
        self._messages.append(record.getMessage())


def _struct(value):
    return json_format.ParseDict(value, struct_pb2.Struct())


class _Monitor(mocks.MockMonitor):
    def __init__(self, recording, preview, respond, invoke):
        super().__init__(None)
        self._recording = recording
        self._preview = preview
        self._respond = respond or (lambda request: request.get("object", {}))
        self._invoke = invoke
        self._states = {}

    def _record(self, request, id_):
        seen = json_format.MessageToDict(request)
        self._recording.requests.append(seen)
        urn = seen["urn"] = self.make_urn(request.parent, request.type, request.name)
        self._states[urn] = {"urn": urn, "id": id_, "state": self._respond(seen)}
        return urn, _struct(self._states[urn]["state"])

    def RegisterResource(self, request):
        if request.type == "pulumi:pulumi:Stack":
            return super().RegisterResource(request)
        id_ = f"{request.name}-id" if request.custom and not self._preview else ""
        urn, state = self._record(request, id_)
        return resource_pb2.RegisterResourceResponse(urn=urn, id=id_, object=state)

    def ReadResource(self, request):
        urn, state = self._record(request, request.id)
        return resource_pb2.ReadResourceResponse(urn=urn, properties=state)

    def RegisterResourceOutputs(self, request):
        self._recording.outputs[request.urn] = json_format.MessageToDict(request.outputs)
        return super().RegisterResourceOutputs(request)

    def Invoke(self, request):
        seen = json_format.MessageToDict(request)
        if request.tok == "pulumi:pulumi:getResource":
            answer = self._states[seen["args"]["urn"]]
        else:
            self._recording.invokes.append(seen)
            answer = self._invoke(seen)
        return _InvokeResponse(**{"return": _struct(answer)})

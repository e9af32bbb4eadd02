"""Runs `transforms` as the engine does: by calling back to the server that the program has on loopback."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import grpc  # type: ignore[import-untyped,unused-ignore]
from pulumi.runtime.proto import callback_pb2, callback_pb2_grpc, resource_pb2

from .errors import RenderError
from .values import from_wire, to_wire


def transform_resource(
    callbacks: Iterable[Any], token: str, name: str, parent: str, custom: bool, inputs: dict[str, Any], provider: str
) -> tuple[dict[str, Any], str]:
    """The new inputs and provider. The other options make no difference to a manifest."""
    options = resource_pb2.TransformResourceOptions(provider=provider)
    for callback in callbacks:
        request = resource_pb2.TransformRequest(
            type=token, name=name, custom=custom, parent=parent, properties=to_wire(inputs), options=options
        )
        response = resource_pb2.TransformResponse.FromString(_call(callback, request))
        inputs = from_wire(response.properties)
        if response.HasField("options"):
            options = response.options
    return inputs, options.provider or provider


def transform_invoke(callbacks: Iterable[Any], token: str, args: dict[str, Any]) -> dict[str, Any]:
    for callback in callbacks:
        request = resource_pb2.TransformInvokeRequest(token=token, args=to_wire(args))
        args = from_wire(resource_pb2.TransformInvokeResponse.FromString(_call(callback, request)).args)
    return args


def _call(callback: Any, request: Any) -> bytes:
    make_stub: Any = callback_pb2_grpc.CallbacksStub
    unlimited = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
    with grpc.insecure_channel(callback.target, options=unlimited) as channel:
        try:
            call = callback_pb2.CallbackInvokeRequest(token=callback.token, request=request.SerializeToString())
            return bytes(make_stub(channel).Invoke(call).response)
        except grpc.RpcError as error:
            details = str(error.details()).partition(" error: ")[2] or error.details()
            raise RenderError(f"a transform failed: {details}".rstrip()) from None

"""Run as a script: a stand-in for Pulumi's engine that answers each resource with its inputs. Prints its port."""

import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc  # type: ignore[import-untyped]
from google.protobuf.empty_pb2 import Empty  # type: ignore[import-untyped]
from pulumi.runtime.proto import engine_pb2_grpc, resource_pb2, resource_pb2_grpc


class _Monitor(resource_pb2_grpc.ResourceMonitorServicer):
    def SupportsFeature(self, request: Any, context: Any) -> Any:
        return resource_pb2.SupportsFeatureResponse(hasSupport=True)

    def RegisterResource(self, request: Any, context: Any) -> Any:
        urn = f"urn:pulumi:stack::project::{request.type}::{request.name}"
        return resource_pb2.RegisterResourceResponse(urn=urn, id=request.name, object=request.object)

    def RegisterResourceOutputs(self, request: Any, context: Any) -> Any:
        return Empty()

    def GetDeploymentInfo(self, request: Any, context: Any) -> Any:
        return resource_pb2.DeploymentInfo(supportedFeatures=resource_pb2.ResourceMonitorFeature.values())

    def SignalAndWaitForShutdown(self, request: Any, context: Any) -> Any:
        return Empty()


class _Engine(engine_pb2_grpc.EngineServicer):
    def Log(self, request: Any, context: Any) -> Any:
        return Empty()


if __name__ == "__main__":
    server = grpc.server(ThreadPoolExecutor(4))
    stubs: Any = resource_pb2_grpc, engine_pb2_grpc
    stubs[0].add_ResourceMonitorServicer_to_server(_Monitor(), server)
    stubs[1].add_EngineServicer_to_server(_Engine(), server)
    print(server.add_insecure_port("127.0.0.1:0"), flush=True)
    server.start()
    sys.stdin.read()  # until the parent closes it, or dies
    server.stop(0)

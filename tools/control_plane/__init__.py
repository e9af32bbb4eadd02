"""A real, throw-away Kubernetes control plane on loopback."""

from tools.control_plane.node import START_AFTER
from tools.control_plane.servers import UNPRIVILEGED_USER, ControlPlane

__all__ = ["START_AFTER", "UNPRIVILEGED_USER", "ControlPlane"]

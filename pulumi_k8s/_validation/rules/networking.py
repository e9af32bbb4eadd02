"""Ingresses and network policies."""

from __future__ import annotations

from .kit import at_least_one, at_most_one, exactly_one, needs, not_above, rules, when
from .syntax import ABSOLUTE_PATH, CIDR, DNS_LABEL, HOST, PORT, PORT_NAME, PORT_OR_NAME, PORT_OR_ZERO, SUBDOMAIN, text

_CONTROLLER = text("a path with a domain", r"[^/]+/.+", "Write it as example.com/controller.", 250)

RULES = {
    "IngressSpec": rules(at_least_one("rules", "defaultBackend", formerly=("backend",)), ingressClassName=SUBDOMAIN),
    "IngressRule": rules(host=HOST),
    "IngressTLS": rules(hosts=HOST, secretName=SUBDOMAIN),
    "HTTPIngressPath": rules(when("pathType", ("Exact", "Prefix"), needs("path")), path=ABSOLUTE_PATH),
    "IngressBackend": rules(exactly_one("service", "resource", formerly=("serviceName",))),
    "TypedLocalObjectReference": rules(needs("kind")),
    "IngressServiceBackend": rules(needs("port"), name=DNS_LABEL),
    "ServiceBackendPort": rules(at_least_one("name", "number"), name=PORT_NAME, number=PORT_OR_ZERO),
    "IngressClassSpec": rules(needs("controller"), controller=_CONTROLLER),
    "NetworkPolicyPort": rules(not_above("port", "endPort"), port=PORT_OR_NAME, endPort=PORT),
    "NetworkPolicyPeer": rules(
        at_least_one("podSelector", "namespaceSelector", "ipBlock"),
        at_most_one("podSelector", "ipBlock"),
        at_most_one("namespaceSelector", "ipBlock"),
    ),
    "IPBlock": rules(cidr=CIDR, **{"except": CIDR}),
    "ServiceCIDRSpec": rules(needs("cidrs"), cidrs=CIDR),
}

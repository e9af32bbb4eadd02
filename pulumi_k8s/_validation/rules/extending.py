"""The kinds that extend the API: webhooks, admission policies and API services."""

from __future__ import annotations

from ..findings import Finding
from .kit import (
    Object,
    Rule,
    at_least_one,
    between,
    exactly_one,
    first_of,
    get,
    known,
    needs,
    rules,
    unique,
    when,
)
from .syntax import PORT, QUALIFIED_NAME, SUBDOMAIN, text

_WEBHOOK_NAME = first_of(
    SUBDOMAIN, text("a fully qualified name", r".*\..*\..*", "Use three parts or more, as in check.example.com.")
)


def named_after(first: tuple[str, ...], second: tuple[str, ...], spelt: str) -> Rule:
    def check(value: Object) -> list[Finding] | None:
        name, start, end = get(value, "metadata", "name"), get(value, *first), get(value, *second)
        if isinstance(name, str) and isinstance(start, str) and isinstance(end, str) and name != f"{start}.{end}":
            problem, detail = f"must be {spelt}", f"That is {start}.{end}."
            return [Finding(("metadata", "name"), problem, name, detail=detail, related=(first, second))]
        return None

    return check


_CONFIGURATION = rules(when("apiVersion", ("admissionregistration.k8s.io/v1",), unique("name", "webhooks")))
_WEBHOOK = {"name": _WEBHOOK_NAME, "timeoutSeconds": between(1, 30)}
_OPERATIONS = rules(
    needs("apiGroups", "apiVersions", "operations", "resources"), scope=known("*", "Cluster", "Namespaced")
)

RULES = {
    "APIService": rules(named_after(("spec", "version"), ("spec", "group"), "<version>.<group>")),
    "APIServiceSpec": rules(groupPriorityMinimum=between(1, 20000), versionPriority=between(1, 1000)),
    "MutatingWebhookConfiguration": _CONFIGURATION,
    "ValidatingWebhookConfiguration": _CONFIGURATION,
    "MutatingWebhook": rules(**_WEBHOOK, reinvocationPolicy=known("Never", "IfNeeded")),
    "ValidatingWebhook": rules(**_WEBHOOK),
    "WebhookClientConfig": rules(
        exactly_one("url", "service"), url=text("an https URL", r"(?is)https://.+", "Start it with https://.")
    ),
    "ServiceReference": rules(port=PORT),
    "RuleWithOperations": _OPERATIONS,
    "NamedRuleWithOperations": _OPERATIONS,
    "ParamRef": rules(parameterNotFoundAction=known("Allow", "Deny")),
    "MatchCondition": rules(name=QUALIFIED_NAME),
    "ValidatingAdmissionPolicySpec": rules(
        at_least_one("validations", "auditAnnotations"), needs("matchConstraints.resourceRules")
    ),
    "ValidatingAdmissionPolicyBindingSpec": rules(policyName=SUBDOMAIN),
}

"""A converted program deploys at the first attempt, though its manifest has every object before what it needs."""

import json

from tests.support.converting import rendered, run_convert

MANIFEST = """
apiVersion: convert.example.com/v1
kind: Note
metadata: {name: first, namespace: converted}
text: {snake_key: "089", camelKey: 1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: scripts, namespace: converted, creationTimestamp: null}
data:
  run.sh: |
    echo "a\\tb" \\
      '''
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: notes.convert.example.com}
spec:
  group: convert.example.com
  scope: Namespaced
  names: {kind: Note, plural: notes}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          text: {type: object, x-kubernetes-preserve-unknown-fields: true}
          size: {type: integer, maximum: 9223372036854775807}
---
{apiVersion: v1, kind: Namespace, metadata: {name: converted}}
"""


def test_it_deploys_and_what_the_cluster_holds_converts_again(stack, cluster, tmp_path):
    (tmp_path / "in.yaml").write_text(MANIFEST)
    stack(run_convert(tmp_path / "in.yaml").program).up()
    note = cluster.get("/apis/convert.example.com/v1/namespaces/converted/notes/first")
    assert note["text"] == {"snake_key": "089", "camelKey": 1}
    scripts = cluster.get("/api/v1/namespaces/converted/configmaps/scripts")
    assert scripts["data"] == {"run.sh": "echo \"a\\tb\" \\\n  '''\n"}

    live = cluster.kubectl("get", "-n", "converted", "configmap/scripts", "-o", "yaml", "--show-managed-fields")
    (tmp_path / "live.yaml").write_text(live.stdout)
    assert 'metadata={"name": "scripts", "namespace": "converted"},' in run_convert(tmp_path / "live.yaml").program


def test_a_job_from_a_cluster_can_be_created_again(api_server, tmp_path):
    api_server.kubectl("create", "job", "dumped", "--image=busybox")
    api_server.kubectl("create", "service", "clusterip", "dumped", "--tcp=80")
    (tmp_path / "live.yaml").write_text(api_server.kubectl("get", "job/dumped", "service/dumped", "-o", "yaml").stdout)
    api_server.kubectl("delete", "job/dumped", "service/dumped")
    result = run_convert(tmp_path / "live.yaml")
    assert "controller-uid" not in result.program and "job-name" not in result.program
    assert "spec.clusterIP: Kept, but the cluster may have chosen it" in result.messages
    (tmp_path / "again.json").write_text("".join(map(json.dumps, rendered(result.program))))
    created = api_server.kubectl("create", "--dry-run=server", "-o", "name", "-f", str(tmp_path / "again.json"))
    assert created.stdout.split() == ["service/dumped", "job.batch/dumped"]

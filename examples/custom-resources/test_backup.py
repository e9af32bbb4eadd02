"""Run with pytest. It needs no cluster and no Pulumi CLI."""

from pathlib import Path

import pytest

from pulumi_k8s import testing

PROJECT = Path(__file__).parent


@pytest.fixture
def archive(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT)
    from crds.archive import v1beta1

    return v1beta1


def test_the_database_is_copied_daily_and_kept_for_two_weeks(archive):
    result = testing.render(PROJECT, config={"namespace": "shop"})

    backup = result.get(archive.Backup, "database", "shop")
    assert backup.spec.schedule == "Daily"
    assert backup.spec.selector.match_labels == {"app": "database"}
    assert result.get(archive.BackupPatch, "database", "shop").spec.keep_last == 14

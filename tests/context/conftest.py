import pytest

from tests.context.project import Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    project = Project(tmp_path / "my project")
    yield project
    if project.indexer:
        project.indexer.close()

import pytest

from ontotrans.cli.main import main


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys):
    def command(line):
        status = main(line.split())
        return status, *capsys.readouterr()

    return command

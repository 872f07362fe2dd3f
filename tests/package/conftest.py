import os

import pytest

from tests.support import cli, weka
from wekacs.bridge.install.settings import OWN_JAR, Settings

OFFLINE = "-Dweka.packageManager.offline=true"


class Installed:
    """Stock Weka with the package in its home, and nothing of wekacs on its class path."""

    def __init__(self, home, weka_jar=""):
        self.home = home
        self.jars = Settings(weka_jar=str(weka_jar)).class_path()
        self.jars.remove(str(OWN_JAR))

    def java(self, *arguments, also=()):
        classpath = os.pathsep.join([*self.jars, *map(str, also)])
        return weka(OFFLINE, *arguments, classpath=classpath, env={"WEKA_HOME": self.home})

    def install(self, archive):
        self.java("weka.core.WekaPackageManager", "-offline", "-install-package", archive)
        return self

    def run(self, *arguments):
        return self.java("weka.Run", "-no-scan", *arguments)


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("zip") / "wekacs.zip"
    done = cli("plugin", "build", "--out", path, env={"PATH": "", "JAVA_HOME": ""})
    assert done.returncode == 0, done.stderr
    return path


@pytest.fixture(scope="session")
def installed(archive, tmp_path_factory):
    return Installed(tmp_path_factory.mktemp("weka-home")).install(archive)

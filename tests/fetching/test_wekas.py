"""A Weka by its version, through the real download code."""

import os
import re
import shutil
from pathlib import Path

import pytest

from tests.made_up import J48, confusion_in, write_arff
from tests.support import SHORT_LIVED_JAVA, cli, weka, weka_jar
from wekacs import UsageError
from wekacs.bridge.install import maven, versions
from wekacs.bridge.install.maven import WEKA_GROUP
from wekacs.bridge.install.settings import Settings


def cached():
    return sorted(path.name for path in Path("jars").glob("*"))


@pytest.mark.parametrize(
    ("name", "version"),
    [("3.6.14", "3.6.14"), ("3.6", "3.6.14"), ("weka-3-8-7", "3.8.7"), (" 3.7.10", "3.7.10")],
)
def test_it_is_fetched_once_and_knows_its_version(repository, name, version):
    jar = versions.jar_of(name)
    assert jar.read_bytes() == weka_jar(version).read_bytes()
    repository.asked.clear()
    assert (versions.jar_of(name), repository.asked) == (jar, [])
    assert (versions.version_in(jar), versions.at_hand()) == (version, [version])


def test_the_bundled_weka_is_never_fetched(repository):
    assert versions.version_in(versions.jar_of("3.9")) == versions.BUNDLED
    assert repository.asked == []


def test_evaluate_runs_under_a_fetched_weka(repository, tmp_path):
    path = write_arff(tmp_path / "data.arff")
    flags = ["--weka", "3.7.10", "--folds", 4, "--learner", "Bagging -W J48"]
    done = cli("evaluate", path, *flags, env=SHORT_LIVED_JAVA)
    assert done.returncode == 0, done.stderr
    assert cached() == ["pentaho-package-manager-1.0.11.jar", "weka-dev-3.7.10.jar"]
    classpath = os.pathsep.join(Settings(release="3.7.10").class_path())
    # Under today's Java, Weka 3.7 cannot make a nested class without the first.
    java = ["-Dweka.test.maventest=true", "-Dweka.packageManager.loadPackages=false"]
    bagging = ["weka.classifiers.meta.Bagging", "-t", path, "-x", 4, "-W", J48]
    theirs = confusion_in(weka(*java, *bagging, classpath=classpath))
    assert (theirs.shape, confusion_in(done.stdout).tolist()) == ((2, 2), theirs.tolist())


def test_a_version_that_does_not_exist_gets_one_message(repository):
    done = cli("evaluate", "django-4.2", "--weka", "3.8.99")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "has no Weka 3.8.99. The last known release of 3.8 is 3.8.7" in done.stderr
    assert cached() == []


@pytest.mark.parametrize("name", ["3.5.8", "4", "latest", "3.8.6/../x", "weka.jar"])
def test_what_is_no_version_is_not_asked_for(repository, name):
    with pytest.raises(UsageError, match=r"not a supported version of Weka\. Use one of 3\.6\.x"):
        versions.jar_of(name)
    assert repository.asked == []


def test_a_known_release_is_checked_against_our_own_checksum(repository):
    repository.publish(WEKA_GROUP, "weka-stable", "3.6.14", weka_jar("3.8.7").read_bytes())
    with pytest.raises(UsageError, match="wrong checksum"):
        versions.jar_of("3.6.14")
    assert cached() == []


def test_another_release_is_checked_against_the_repositorys(repository):
    path = repository.publish(WEKA_GROUP, "weka-stable", "3.8.1", b"whole")
    repository.files[path] = b"changed"
    with pytest.raises(UsageError, match="wrong checksum"):
        versions.jar_of("3.8.1")
    del repository.files[f"{path}.sha1"]
    with pytest.raises(UsageError, match="no checksum"):
        versions.jar_of("3.8.1")
    assert cached() == []


def test_a_download_that_is_cut_off_leaves_nothing(repository):
    repository.cuts_off = True
    with pytest.raises(UsageError, match="cut off"):
        versions.jar_of("3.6.14")
    assert cached() == []


def test_with_no_network_it_says_which_file_to_put_where(go_offline, tmp_path):
    go_offline()
    with pytest.raises(UsageError, match="no connection") as refused:
        versions.jar_of("3.6")
    source, target = re.search(
        r"Download (\S+) and save it as (.+) \(", str(refused.value)
    ).groups()
    assert source.endswith("/nz/ac/waikato/cms/weka/weka-stable/3.6.14/weka-stable-3.6.14.jar")
    (tmp_path / "jars").mkdir(exist_ok=True)
    shutil.copyfile(weka_jar("3.8.7"), target)
    with pytest.raises(UsageError, match=r"is damaged, or is not Weka 3\.6\.14"):
        versions.jar_of("3.6")
    shutil.copyfile(weka_jar("3.6.14"), target)
    assert versions.jar_of("3.6") == Path(target)


def test_a_repositorys_password_is_not_shown(repository, monkeypatch):
    monkeypatch.setenv("WEKACS_MAVEN", repository.address.replace("//", "//me:secret@"))
    with pytest.raises(UsageError, match=r"no Weka 3\.8\.99") as refused:
        versions.jar_of("3.8.99")
    assert "secret" not in str(refused.value)


@pytest.mark.parametrize("password", ["sec/ret", "sec#ret", "12/sec?ret", "s@ec/ret", "[sec]ret"])
def test_a_password_that_breaks_the_address_is_refused_unshown(password, repository, monkeypatch):
    monkeypatch.setenv("WEKACS_MAVEN", repository.address.replace("//", f"//me:{password}@"))
    with pytest.raises(UsageError, match="write / as %2F") as refused:
        maven.repository()
    assert "ret" not in str(refused.value)


def test_the_remedy_for_such_a_password_works(repository, monkeypatch):
    monkeypatch.setenv("WEKACS_MAVEN", repository.address.replace("//", "//me:sec%2F%23ret@"))
    assert versions.version_in(versions.jar_of("3.6")) == "3.6.14"


def test_a_password_is_not_shown_with_a_port_that_is_none(monkeypatch):
    monkeypatch.setenv("WEKACS_MAVEN", "http://me:secret@127.0.0.1:port/maven")
    with pytest.raises(UsageError, match=r"127\.0\.0\.1:port") as refused:
        maven.read("file")
    assert "secret" not in str(refused.value)

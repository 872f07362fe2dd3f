import runpy
import shutil
import zipfile

from tests.support import ROOT

BUILD = runpy.run_path(str(ROOT / "scripts" / "build_jar.py"))
sources_hash = BUILD["sources_hash"]


def test_the_jar_was_built_from_these_sources():
    with zipfile.ZipFile(BUILD["JAR"]) as jar:
        manifest = jar.read("META-INF/MANIFEST.MF").decode().splitlines()
    assert f"Sources-Hash: {sources_hash()}" in manifest, "run scripts/build_jar.py"


def test_every_class_is_for_java_8():
    with zipfile.ZipFile(BUILD["JAR"]) as jar:
        classes = [name for name in jar.namelist() if name.endswith(".class")]
        assert {int.from_bytes(jar.read(name)[6:8]) for name in classes} == {52}


def test_the_hash_follows_the_text_but_not_the_line_ends(tmp_path):
    project = shutil.copytree(
        ROOT / "java", tmp_path / "java", ignore=shutil.ignore_patterns("target")
    )
    before = sources_hash(project)
    sources = list((project / "src" / "main").rglob("*.java"))
    for file in [project / "pom.xml", *sources]:
        file.write_text(file.read_text("utf-8"), "utf-8", newline="\r\n")
    assert sources_hash(project) == before
    sources[0].write_bytes(sources[0].read_bytes() + b" ")
    assert sources_hash(project) != before

"""A Maven repository and a list of packages on the loopback, and small packages to put there."""

import contextlib
import functools
import hashlib
import http.server
import io
import threading
import zipfile

from tests.support import WRAPPER_JARS, maven_jar
from wekacs.bridge.install.maven import WEKA_GROUP

_FROM_MAVEN = (
    (WEKA_GROUP, "weka-stable", "3.6.14"),
    (WEKA_GROUP, "weka-dev", "3.7.10"),
    (WEKA_GROUP, "weka-stable", "3.8.7"),
    ("org.pentaho.pentaho-commons", "pentaho-package-manager", "1.0.11"),
    (WEKA_GROUP, "SMOTE", "1.0.3"),
    (WEKA_GROUP, "metaCost", "1.0.3"),
)


class Repository:
    """`files` has what is served, by path. `asked` has the paths that were asked for."""

    def __init__(self, address):
        self.address = address
        self.files = {}
        self.asked = []
        self.cuts_off = False
        self._versions = {}

    @property
    def variables(self):
        return {"WEKACS_MAVEN": self.address, "WEKACS_PACKAGE_LIST": f"{self.address}/list"}

    def publish(self, group, name, version, content, extension="jar"):
        folder = f"/{group.replace('.', '/')}/{name}"
        path = f"{folder}/{version}/{name}-{version}.{extension}"
        self.files[path] = content
        self.files[f"{path}.sha1"] = hashlib.sha1(content).hexdigest().encode()
        self._versions.setdefault(folder, set()).add(version)
        listed = "".join(f"<version>{each}</version>" for each in sorted(self._versions[folder]))
        self.files[f"{folder}/maven-metadata.xml"] = (
            f"<metadata><versioning><versions>{listed}</versions></versioning></metadata>".encode()
        )
        return path

    def publish_with_pom(self, group, name, version, *dependencies):
        """Each dependency is its group, name and version, and perhaps more of its XML."""
        needs = "".join(
            "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>{}"
            "</dependency>".format(*each, "")
            for each in dependencies
        )
        pom = (
            f"<project><groupId>{group}</groupId><artifactId>{name}</artifactId>"
            f"<version>{version}</version><dependencies>{needs}</dependencies></project>"
        )
        self.publish(group, name, version, pom.encode(), "pom")
        return self.publish(group, name, version, zipped({f"{name}/V.class": version}))

    def list_zip(self, name, version, content):
        """As Weka's own list does, with the colon escaped as Java writes it."""
        self.files[f"/zips/{name}.zip"] = content
        link = f"{self.address}/zips/{name}.zip".replace(":", "\\:")
        for entry in ("Latest", version):
            self.files[f"/list/{name}/{entry}.props"] = f"# A\nPackageURL={link}\n".encode()


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        repository = self.server.repository
        repository.asked.append(self.path)
        if (content := repository.files.get(self.path)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if repository.cuts_off else content)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving():
    """A repository that holds the jars which Maven has copied for the tests."""
    with http.server.HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.repository = Repository(f"http://127.0.0.1:{server.server_port}")
        for group, name, version in _FROM_MAVEN:
            server.repository.publish(group, name, version, _content(f"{name}-{version}.jar"))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.repository
        finally:
            server.shutdown()


@functools.cache
def _content(name):
    return maven_jar(name).read_bytes()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def package_zip(name, version="1.0.0", depends="weka (>=3.7.1)", within="", jar=None):
    description = f"# A package\nPackageName={name}\nVersion={version}\nDepends={depends}\n"
    jar = jar or zipped({f"{name}/V.class": version})
    return zipped({f"{within}Description.props": description, f"{within}{name}.jar": jar})


def renamed_zero_r(name, base="weka.classifiers.AbstractClassifier"):
    """A jar with Weka's ZeroR under another name. Each name must be as long as the real one."""
    with zipfile.ZipFile(WRAPPER_JARS / "weka.jar") as jar:
        content = jar.read("weka/classifiers/rules/ZeroR.class")
    for old, new in ((b"rules/ZeroR", name), (b"AbstractClassifier", base)):
        content = content.replace(b"weka/classifiers/" + old, new.replace(".", "/").encode())
    return zipped({f"{name.replace('.', '/')}.class": content})

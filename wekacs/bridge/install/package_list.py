"""Weka's own list of packages, which points to the zips of those that Maven lacks."""

import re
import zipfile
from urllib.parse import urlsplit

from wekacs.base.errors import UsageError
from wekacs.bridge.install import maven, versions
from wekacs.bridge.install.packages import properties


def address() -> str:
    if chosen := maven.address_in("WEKACS_PACKAGE_LIST"):
        return chosen
    # Read from the file, since using that class would set up a Weka home and go online.
    with zipfile.ZipFile(versions.jar_of(versions.BUNDLED)) as jar:
        manager = jar.read("weka/core/WekaPackageManager.class")
    return str(re.findall(rb"https://[\w./-]+/packageMetaData\b", manager)[0].decode())


def zip_of(name: str, version: str) -> bytes:
    """The zip of this version, or of the latest if `version` is empty."""
    entry = f"{address()}/{name}/{version or 'Latest'}.props"
    try:
        described = maven.download(entry)
    except maven.FetchError as error:
        page = f"{maven.without_password(address())}/{name}/"
        raise _by_hand(error, f"the zip that {page} offers") from None
    link = properties(described, maven.without_password(entry)).get("PackageURL", "")
    if urlsplit(link).scheme not in ("http", "https"):
        raise maven.FetchError(
            f"{maven.without_password(entry)} does not say where the zip of {name} is."
        )
    # The list gives no checksums, so it is TLS that vouches for the code.
    if urlsplit(entry).scheme == "https":
        link = urlsplit(link)._replace(scheme="https").geturl()
    try:
        return maven.download(link)
    except (maven.FetchError, maven.NotInRepositoryError) as error:
        raise _by_hand(error, maven.without_password(link)) from None


def _by_hand(error: UsageError, what: str) -> maven.FetchError:
    return maven.FetchError(
        "The Maven repository lacks this package, and Weka's own list did not deliver it: "
        f"{getattr(error, 'reason', 'the zip is gone')}. Download {what} and give that file to "
        "`wekacs packages install`."
    )

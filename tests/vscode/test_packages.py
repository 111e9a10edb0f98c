"""The extensions that `make dist` wrote, in the folder that $HILO_DIST names."""
import json
import os
import shutil
import zipfile
from xml.etree import ElementTree

import pytest
from harness import ROOT, Workspace

pytestmark = pytest.mark.skipif("HILO_DIST" not in os.environ, reason="`make test-dist` runs these")


@pytest.mark.parametrize("target, platform", [
    ("linux-x86_64", "linux-x64"), ("linux-arm64", "linux-arm64"), ("macos-arm64", "darwin-arm64"),
    ("macos-x86_64", "darwin-x64"), ("windows-x86_64", "win32-x64")])
def test_an_extension_holds_the_executable_of_its_download(work: Workspace, target: str,
                                                           platform: str) -> None:
    [path] = (ROOT / os.environ["HILO_DIST"]).glob(f"hilo-*-{target}.vsix")
    is_windows = target.startswith("windows")
    executable = "hilo.exe" if is_windows else "hilo"
    shutil.unpack_archive(path.with_suffix(".zip" if is_windows else ".tar.gz"), work.folder)
    with zipfile.ZipFile(path) as vsix:
        for name in (executable, "workbench/index.html", "licences/README.txt"):
            assert vsix.read(f"extension/bin/{name}") == work.read(f"{path.stem}/{name}")
        assert is_windows or vsix.getinfo("extension/bin/hilo").external_attr >> 16 & 0o111 == 0o111
        package = ElementTree.fromstring(vsix.read("extension.vsixmanifest"))
        manifest = json.loads(vsix.read("extension/package.json"))
    identity = package.find(".//{*}Identity")
    assert identity is not None and identity.get("TargetPlatform") == platform
    assert path.stem == f"hilo-{manifest['version']}-{target}"
    assert identity.get("Version") == manifest["version"]

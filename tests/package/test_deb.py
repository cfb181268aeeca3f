"""The Debian packages, unpacked rather than installed, so that the system stays as it is."""

import re
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def debs(run, build, tmp_path_factory):
    folder = tmp_path_factory.mktemp("debs")
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", folder)
    return {path.name.split("_")[0]: path for path in folder.glob("*.deb")}


@pytest.fixture(scope="module")
def usr(run, debs, tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    for deb in debs.values():
        run("dpkg", "--extract", deb, root)
    return root / "usr"


@pytest.fixture(scope="module")
def examples(run, usr, tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    run("cmake", "-S", usr / "share/doc/navmend/examples/cpp", "-B", folder, "-G", "Ninja",
        f"-DCMAKE_PREFIX_PATH={usr}")
    run("cmake", "--build", folder)
    return folder


def depends(run, deb):
    return {item.split()[0] for item in run("dpkg-deb", "--field", deb, "Depends").split(",")}


def owners(run, file_names):
    found = run("dpkg-query", "--search", *(f"*/lib/*-linux-gnu/{name}" for name in file_names))
    return {line.split(":")[0] for line in found.splitlines()}


def test_apt_would_install_both_packages(run, debs):
    assert set(debs) == {"navmend", "libnavmend-dev"}
    plan = run("apt-get", "install", "--simulate", "--reinstall", *debs.values())
    assert set(re.findall(r"^Inst (\S+)", plan, re.MULTILINE)) >= set(debs)


def test_the_program_depends_on_each_library_that_it_loads(run, debs, usr):
    loaded = re.findall(r"NEEDED +(lib\S+)", run("objdump", "-p", usr / "bin/navmend"))
    assert owners(run, loaded) == depends(run, debs["navmend"])


def test_the_library_depends_on_all_that_its_users_link(run, debs, examples):
    link = run("ninja", "-C", examples, "-t", "commands", "repair_log").splitlines()[-1]
    linked = owners(run, set(re.findall(r"/(lib[\w-]+\.so)", link)))
    assert "libtbb-dev" in linked
    assert linked <= depends(run, debs["libnavmend-dev"])


def test_the_program_repairs_a_log(run, usr, log, repaired):
    run(usr / "bin/navmend", "repair", log, "-o", "out.mcap")
    assert Path("out.mcap").read_bytes() == repaired


def test_the_man_page_completions_and_notices_are_where_debian_looks(usr):
    for path in ["man/man1/navmend.1.gz", "bash-completion/completions/navmend",
                 "zsh/vendor-completions/_navmend", "fish/vendor_completions.d/navmend.fish"]:
        assert (usr / "share" / path).is_file()
    for package in ["navmend", "libnavmend-dev"]:
        assert "Chart.js Contributors" in (usr / "share/doc" / package / "copyright").read_text()


def test_the_log_example_does_what_the_program_does(run, usr, examples, log):
    run(examples / "repair_log", log, "example.mcap")
    run(usr / "bin/navmend", "repair", log, "-o", "program.mcap", "--max-beam-error", "0.3")
    assert Path("example.mcap").read_bytes() == Path("program.mcap").read_bytes()


def test_the_streaming_example_bridges_its_outage(run, examples):
    rows = re.findall(r"(\d+) s: (\S+) \S+ within (\S+) m", run(examples / "bridge_fixes"))
    assert [int(second) for second, _, _ in rows] == [60, 61, 62, 63, 64]
    for second, lat_deg, bound_m in rows:
        error_m = abs((float(lat_deg) - 48) * 111_200 - 2 * int(second))
        # The robot has not turned yet, so the bound allows for a turn, short of driving back.
        driving_back_m = 2 * 2 * (int(second) - 59)
        assert error_m < 0.5 < float(bound_m) < driving_back_m

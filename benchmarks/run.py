"""Time constitution beside its peers, as whole processes, and print the ratios. Needs Linux or macOS."""

import compileall
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import timeit
from dataclasses import dataclass
from pathlib import Path

import constitution_hook
from benchmarks import workloads
from benchmarks.corpus import HANDBOOK, invented_names

# A child's peak memory starts at its parent's, so a bare Python launches each timed command.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
pid = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=silence)
_, status, usage = os.wait4(pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:.0f} ms" if self.seconds < 1 else f"{self.seconds:.2f} s"


def once(command: list[str], folder: Path, codes: tuple[int, ...]) -> Timing:
    launch = [sys.executable, "-S", "-c", LAUNCHER, *command]
    done = subprocess.run(launch, cwd=folder, capture_output=True, text=True, check=True)
    seconds, peak, code = done.stdout.split()
    if int(code) not in codes:
        sys.exit(f"{command[:3]} exited with {code}: {done.stderr}")
    return Timing(float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10))


def measure(folder: Path, runs: int, *commands: list[str], codes: tuple[int, ...] = (0,)) -> list[Timing]:
    """Medians. The commands take turns, so that a busy moment slows all alike. ripgrep exits 1 when clean."""
    rounds = [[once(c, folder, (1,) if c[0] == "rg" else codes) for c in commands] for _ in range(runs)]
    return [
        Timing(statistics.median(t.seconds for t in timings), max(t.megabytes for t in timings))
        for timings in zip(*rounds, strict=True)
    ]


def row(work: str, ours: Timing, peer: str = "", theirs: Timing | None = None, target: float = 0) -> None:
    ratio = theirs.seconds / ours.seconds if theirs else 0
    against = f"{peer} {theirs} | {ratio:.2f}x" if theirs else " | "
    verdict = f"{target:g}x: {'met' if ratio >= target else 'MISSED'}" if target else ""
    print(f"| {work} | {ours} | {ours.megabytes:.0f} MB | {against} | {verdict} |", flush=True)


def ours(work: Path, *args: str, names: str = "1000") -> list[str]:
    return ["constitution", *args, "--denylist", str(work / f"{names}.txt")]


def faster_hook(vale: Timing, pygrep: Timing) -> tuple[str, Timing]:
    return ("Vale", vale) if vale.seconds <= pygrep.seconds else ("pygrep", pygrep)


def commit_rows(work: Path) -> None:
    pattern = "|".join(map(re.escape, invented_names(1000)))
    pygrep = [sys.executable, "-m", "pre_commit.languages.pygrep", "-i", pattern]
    check = ours(work, "check", "post.tr.md")
    plain, preset, message, vale, grep, vale_message, grep_message, ripgrep = measure(
        work,
        25,
        check,
        [*check, "--rules", "publishing.yml"],
        ours(work, "check-message", "MSG"),
        ["vale", "post.tr.md"],
        [*pygrep, "post.tr.md"],
        ["vale", "MSG"],
        [*pygrep, "MSG"],
        ["rg", "-iFf", "1000.txt", "post.tr.md"],
    )
    fastest = faster_hook(vale, grep)
    row("`check`, one 24 kB Turkish post", plain, *fastest, 2)
    row("the same", plain, "ripgrep", ripgrep)
    row("`check-message`, beside the peers on the post", message, *fastest, 2)
    row("the same, beside the peers on the message", message, *faster_hook(vale_message, grep_message))
    row("`check`, the post, `publishing` preset", preset, *fastest, 1)
    check = ours(work, "check", "posts")
    many, preset, vale = measure(work, 3, check, [*check, "--rules", "publishing.yml"], ["vale", "posts"])
    row("`check`, 400 posts, 8 MB", many, "Vale", vale, 10)
    row("`check`, the posts, `publishing` preset", preset, "Vale", vale)


def site_rows(work: Path) -> None:
    site = ours(work, "check-site", "site")
    with_rules = [*site, "--rules", "publishing.yml"]
    vale, grep, plain, preset = measure(
        work, 5, ["vale", "site"], ["rg", "-iFf", "1000.txt", "site"], site, with_rules
    )
    row("`check-site`, the handbook", plain, "Vale", vale, 40)
    row("the same", plain, "ripgrep", grep)
    row("`check-site`, `publishing` preset", preset, "Vale", vale, 20)
    large, grep = measure(
        work, 3, ours(work, "check-site", "site", names="10000"), ["rg", "-iFf", "10000.txt", "site"]
    )
    row("`check-site`, 10,000 terms", large, "ripgrep", grep, 3)
    plain, short, hits = measure(
        work,
        7,
        site,
        ours(work, "check-site", "site", names="short"),
        ours(work, "check-site", "hits"),
        codes=(0, 1),
    )
    row("`check-site`, 30 short names added", short, "without them", plain, 0.5)
    row("`check-site`, a hit on every page", hits)
    row("`check-site`, ten handbooks", *measure(work, 1, ours(work, "check-site", "tenfold")))
    size = sum(path.stat().st_size for path in (work / "assets").rglob("*")) / 1e6
    row(
        f"`check-site`, {size:.0f} MB of scripts, indexes and images",
        *measure(work, 3, ours(work, "check-site", "assets")),
    )


def git_rows(work: Path) -> None:
    for count in (1, 1000):
        row(
            f"`check --staged`, {count:,} of 8 kB",
            *measure(work / f"staged-{count}", 7, ours(work, "check", "--staged")),
        )
    row("`check-history`, 5,000 commits", *measure(work / "history", 3, ours(work, "check-history")))
    site = workloads.hugo_site(work / "hugo")
    (build,) = measure(site, 3, ["hugo", "--quiet"])
    rollback = once(ours(work, "check-site", "--rollback", "--no-push"), site, (1,))
    row("`check-site --rollback`, 900 Hugo posts, builds included", rollback, "one build", build)


def api_row() -> None:
    engine, text = constitution_hook.Engine(), "Here is an example of how to sort a list. " * 25
    seconds = min(timeit.repeat(lambda: engine.evaluate(text), number=500, repeat=5)) / 500
    print(f"| `Engine.evaluate`, 1 kB, `assistant` preset | {seconds * 1e6:.0f} µs | | | | |")


def main() -> None:
    missing = [tool for tool in ("vale", "rg", "hugo") if not shutil.which(tool)]
    if missing or not HANDBOOK.is_dir():
        sys.exit("The benchmarks need vale, rg and hugo on PATH, and Debian's debian-handbook package.")
    # pip compiles what it installs, but not an editable install, and PYTHONDONTWRITEBYTECODE may be set.
    compileall.compile_dir(Path(constitution_hook.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        for prepare in (workloads.lists, workloads.posts, workloads.sites, workloads.assets):
            prepare(work)
        print("| Work | Time | Memory | Beside | Speed | Target |\n|---|---|---|---|---|---|")
        for rows in (commit_rows, site_rows, git_rows):
            rows(work)
    api_row()
    print(f"\n{os.cpu_count()} cores, Python {sys.version.split()[0]}")


if __name__ == "__main__":
    main()

"""Times whole processes, file to file on a tmpfs, beside cp and the peers that are installed.

Each time is the best of several rounds, in which the contenders take turns. Peak memory is the
resident size, and needs GNU time. The Python peers run under this interpreter.
"""

import argparse
import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from jobs_rows import FASTEST, Peer, Row

ROWS = [row for path in sorted(Path(__file__).parent.glob("jobs_rows*.py"))
        for row in importlib.import_module(path.stem).ROWS]
NOISE = 1.1  # the ratio by which two runs of one build may differ
SLOW_SECONDS = 2.0  # a contender that takes longer gets one round after its first run


@dataclass
class Contender:
    words: list[str]
    seconds: float = float("inf")
    mib: Optional[float] = None


def words_of(command: str) -> list[str]:
    return ["sh", "-c", command] if "|" in command or ">" in command else shlex.split(command)


def peer_words(peer: Peer) -> Optional[list[str]]:
    """None if the peer is not installed."""
    if peer.module is not None:
        return [sys.executable, "-c", peer.command] if importlib.util.find_spec(peer.module) else None
    words = words_of(peer.command)
    return words if shutil.which(words[0]) else None


def run(words: list[str]) -> float:
    for old in Path().glob("out.*"):
        old.unlink()
    start = time.perf_counter()
    subprocess.run(words, check=True, stdin=subprocess.DEVNULL)
    return time.perf_counter() - start


def first_run(contender: Contender) -> None:
    """A child of this process would inherit its peak, so a small program starts the job."""
    gnu_time = shutil.which("time") if sys.platform == "linux" else None
    contender.seconds = run(([gnu_time, "-f", "%M", "-o", "peak"] if gnu_time else []) + contender.words)
    if gnu_time:
        contender.mib = int(Path("peak").read_text()) / 1024


def check_result(row: Row, check: Peer) -> None:
    words = peer_words(check)
    if words is None:
        print(f"{row.name}: {check.name} is not installed, so the result is not checked", file=sys.stderr)
    elif subprocess.run(words, stdin=subprocess.DEVNULL).returncode != 0:
        sys.exit(f"{row.name}: the result differs from that of {check.name}")


def take_turns(contenders: dict[str, Contender], rounds: int) -> dict[str, Contender]:
    for turn in range(rounds):
        for contender in contenders.values():
            if turn == 0 or contender.seconds < SLOW_SECONDS:
                contender.seconds = min(contender.seconds, run(contender.words))
    return contenders


def measure_builds(row: Row, rounds: int, before: Path) -> dict[str, Contender]:
    """An older build is left out where it cannot do the job."""
    for name, make in row.inputs.items():
        make(Path(name))
    older = re.sub(r"\bfftk(?= )", lambda _: shlex.quote(str(before)), row.command)
    contenders = {"fftk": Contender(words_of(row.command)), "before": Contender(words_of(older))}
    first_run(contenders["fftk"])
    try:
        first_run(contenders["before"])
    except subprocess.CalledProcessError:
        del contenders["before"]
    return take_turns(contenders, rounds)


def measure(row: Row, rounds: int, all_peers: bool) -> dict[str, Contender]:
    for name, make in row.inputs.items():
        make(Path(name))
    contenders = {"fftk": Contender(words_of(row.command))}
    first_run(contenders["fftk"])
    if row.check:
        check_result(row, row.check)
    judge = (row.slower_than or row.faster_than or ("", 0))[0]
    peers = list(row.peers)
    if judge == "cp":
        next(Path().glob("out.*")).rename("result")
        peers.insert(0, Peer("cp", "cp result out.copy"))
    for peer in peers:
        words = peer_words(peer)
        if words is None:
            print(f"{row.name}: {peer.name} is not installed, so it is left out", file=sys.stderr)
        elif all_peers or judge in (peer.name, FASTEST):
            for name, make in peer.inputs.items():
                make(Path(name))
            contenders[peer.name] = Contender(words)
            first_run(contenders[peer.name])
    return take_turns(contenders, rounds)


def cost(contender: Contender) -> str:
    milliseconds = 1000 * contender.seconds
    memory = "" if contender.mib is None else f", {contender.mib:.0f} MiB"
    return f"{milliseconds:.{1 if milliseconds < 20 else 0}f} ms{memory}"


def verdicts(row: Row, contenders: dict[str, Contender]) -> list[str]:
    own, found = contenders["fftk"], []
    peers = [peer for name, peer in contenders.items() if name != "fftk"]
    if peers and "before" not in contenders:
        contenders = {**contenders, FASTEST: min(peers, key=lambda peer: peer.seconds)}
    if row.slower_than and row.slower_than[0] in contenders:
        name, most = row.slower_than
        ratio = own.seconds / contenders[name].seconds
        found.append((f"{ratio:.2f} × the time of {name} (at most {most:g})", ratio <= most))
    if row.faster_than and row.faster_than[0] in contenders:
        name, least = row.faster_than
        ratio = contenders[name].seconds / own.seconds
        found.append((f"{ratio:.1f} × the speed of {name} (at least {least:g})", ratio >= least))
    if "before" in contenders:
        ratio = own.seconds / contenders["before"].seconds
        found.append((f"{ratio:.2f} × the time before", ratio <= NOISE))
    if row.most_mib is not None and own.mib is not None:
        found.append((f"under {row.most_mib} MiB", own.mib < row.most_mib))
    return [text if met else f"**missed:** {text}" for text, met in found]


def main() -> None:
    names = [row.name for row in ROWS]
    parser = argparse.ArgumentParser(description=__doc__, epilog="rows: " + " ".join(names))
    parser.add_argument("fftk", type=Path)
    parser.add_argument("rows", nargs="*", help="the rows whose names start so; default: all")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--quick", action="store_true", help="only the peer that a target names")
    parser.add_argument("--before", type=Path, help="an older fftk, in place of the peers")
    parser.add_argument("--directory", default="/dev/shm", help="a tmpfs with 3 GiB free")
    options = parser.parse_intermixed_args()
    for start in options.rows:
        if not any(name.startswith(start) for name in names):
            parser.error(f"no row starts with {start!r}")
    os.environ["PATH"] = f"{options.fftk.resolve().parent}{os.pathsep}{os.environ['PATH']}"
    directory = Path(options.directory).resolve()
    before = options.before and options.before.resolve()

    print("| Job | fftk | Peers | Against the target |\n|---|---|---|---|", flush=True)
    for row in ROWS:
        if row.name.startswith(tuple(options.rows) or ""):
            with tempfile.TemporaryDirectory(prefix="fftk-bench-", dir=directory) as folder:
                os.chdir(folder)
                os.environ["TMPDIR"] = folder
                contenders = (measure_builds(row, options.rounds, before) if before
                              else measure(row, options.rounds, not options.quick))
                os.chdir(directory)
            peers = "; ".join(f"{name} {cost(peer)}" for name, peer in contenders.items() if name != "fftk")
            judged = "; ".join(verdicts(row, contenders))
            print(f"| {row.title} | {cost(contenders['fftk'])} | {peers} | {judged} |", flush=True)


if __name__ == "__main__":
    main()

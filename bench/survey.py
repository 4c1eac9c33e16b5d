"""Times every command on shapes drawn from a seed, beside cp of the job's largest file.

Each job is scaled until that file, an input or the output, has about the size asked for. A seed
gives a job the same shape whichever others run. Peak memory needs GNU time.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from jobs import Contender, first_run, run, take_turns
from survey_inputs import Draw
from survey_jobs import JOBS, Job, Line

MIB = 2**20
MEAN_TARGET, WORST_TARGET = 1.3, 6  # times cp
MEMORY_FACTOR, MEMORY_ALLOWANCE_MIB = 8, 32
LEAST_COUNT = 8192  # elements, of which every command can make something


@dataclass(frozen=True)
class Result:
    title: str
    file_mib: float
    contenders: dict[str, Contender]

    def time_over(self, peer: str) -> float:
        return self.contenders["fftk"].seconds / self.contenders[peer].seconds

    def row(self) -> str:
        own, ratio = self.contenders["fftk"], self.time_over("cp")
        cells = [marked(f"{ratio:.2f}", ratio > WORST_TARGET), f"{1000 * own.seconds:.1f}", ""]
        if own.mib is not None:
            cells[2] = marked(f"{own.mib / self.file_mib:.1f}",
                              own.mib > MEMORY_FACTOR * self.file_mib + MEMORY_ALLOWANCE_MIB)
        has_older = "before" in self.contenders
        before = f" ({self.time_over('before'):.2f} × before)" if has_older else ""
        return f"| {' | '.join(cells)} | {self.title}{before} |"


def marked(figure: str, is_missed: bool) -> str:
    return f"**{figure}**" if is_missed else figure


def commands_of(fftk: Path) -> list[str]:
    text = subprocess.run([fftk, "--help"], check=True, capture_output=True, text=True).stdout
    return re.findall(r"^  (\w+) ", text.partition("\nMore:")[0], re.MULTILINE)


def largest_file() -> Path:
    return max(Path().iterdir(), key=lambda path: path.stat().st_size)


def write_inputs(line: Line) -> list[str]:
    """Returns the words that follow the command's name."""
    names = [f"in{index}{file.suffix}" for index, file in enumerate(line.inputs)]
    for old in Path().iterdir():
        old.unlink()
    for name, file in zip(names, line.inputs):
        file.write(Path(name))
    return [*line.options.split(), *names, "-q", "-o", f"out{line.suffix}"]


def scale(start: list[str], job: Job, seed: str, size: int) -> tuple[Line, list[str]]:
    """Leaves the job's files here. A trial on a small input tells how much its output grows."""
    count = max(LEAST_COUNT, size // 1024)
    for _ in range(5):
        draw = Draw(seed)
        draw.count = count
        line = job(draw)
        words = write_inputs(line)
        run(start + words)
        ratio = size / largest_file().stat().st_size
        if 0.85 < ratio < 1.2 or (ratio < 1 and count == LEAST_COUNT):
            break
        count = max(LEAST_COUNT, round(count * ratio))
    return line, words


def measure(command: str, job: Job, seed: str, size: int, options: argparse.Namespace) -> Result:
    line, words = scale([str(options.fftk), command], job, seed, size)
    largest = largest_file()
    if largest.stem == "out":
        largest = largest.rename("result")
    contenders = {"fftk": Contender([str(options.fftk), command, *words]),
                  "cp": Contender(["cp", str(largest), "out.copy"])}
    if options.before:
        contenders["before"] = Contender([str(options.before), command, *words])
    first_run(contenders["fftk"])
    take_turns(contenders, options.rounds)
    inputs = " and ".join(map(str, dict.fromkeys(line.inputs)))
    title = f"`{' '.join([command, *line.options.split()])}` {inputs} to {line.suffix}"
    return Result(title, largest.stat().st_size / MIB, contenders)


def survey(size: int, options: argparse.Namespace) -> list[Result]:
    results = []
    for index, (command, job) in enumerate(JOBS):
        if options.commands and command not in options.commands:
            continue
        name = f"{command}-{sum(other == command for other, _ in JOBS[:index])}"
        with tempfile.TemporaryDirectory(prefix="fftk-bench-", dir=options.directory) as folder:
            os.chdir(folder)
            os.environ["TMPDIR"] = folder
            try:
                results.append(measure(command, job, f"{options.seed} {name}", size, options))
            except subprocess.CalledProcessError as failure:
                print(f"failed: {' '.join(failure.cmd)}", file=sys.stderr)
                options.has_failed = True
            os.chdir(options.directory)
            if options.keep:
                shutil.copytree(folder, options.keep / name, dirs_exist_ok=True)
    return sorted(results, key=lambda result: -result.time_over("cp"))


def parse_options() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fftk", type=path)
    parser.add_argument("commands", nargs="*", help="default: all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=float, action="append", metavar="MIB",
                        help="of the largest file; may be repeated (default: 60 and 1)")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--before", type=path, help="an older fftk, to time as well")
    parser.add_argument("--keep", type=path, help="a folder in which to leave the inputs")
    parser.add_argument("--directory", type=path, default="/dev/shm", help="a tmpfs")
    parser.set_defaults(has_failed=False)
    options = parser.parse_intermixed_args()
    known = {command for command, _ in JOBS}
    if lacking := {*commands_of(options.fftk), *options.commands} - known:
        parser.error(f"survey_jobs.py has no job for {', '.join(sorted(lacking))}")
    return options


def main() -> None:
    options = parse_options()
    for mib in options.size or (60, 1):
        if results := survey(round(mib * MIB), options):
            print(f"\nFiles of {mib:g} MiB, seed {options.seed}. Bold figures miss a target.\n")
            print("| Time over cp | ms | Memory over the file | Job |\n|--:|--:|--:|---|")
            print("\n".join(result.row() for result in results))
            mean = statistics.geometric_mean(result.time_over("cp") for result in results)
            print(f"\nThe geometric mean of {len(results)} jobs is "
                  f"{marked(f'{mean:.2f}', mean > MEAN_TARGET)} times cp.", flush=True)
    sys.exit(options.has_failed)


if __name__ == "__main__":
    main()

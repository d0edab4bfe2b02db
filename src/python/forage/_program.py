"""Starting the program, showing its progress, and turning its errors into exceptions."""
from __future__ import annotations

import contextlib
import ctypes
import functools
import io
import os
import pty
import shutil
import signal
import subprocess
import sys
import tempfile
import tty
from pathlib import Path
from typing import Iterator, Sequence

PREFIX = "forage: "
CONFIG = "/dev/stdin"  # reaches the first rank on whichever node it is
PR_SET_PDEATHSIG = 1


class Error(RuntimeError):
    """The program failed. What it had saved is intact."""


class BadInput(Error, ValueError):
    """The program refused its settings, genes or folder."""


def program() -> str:
    own = Path(__file__).with_name("forage")
    found = shutil.which(os.environ.get("FORAGE") or (str(own) if own.exists() else "forage"))
    if not found:
        raise Error("the program forage was not found; install this package with pip, or name "
                    "the program in FORAGE")
    return found


def check(status: int, said: str) -> None:
    """An error is the program's last line."""
    if not status:
        return
    lines = [line.partition(PREFIX)[2] for line in said.splitlines() if line.startswith(PREFIX)]
    if status in (1, 2) and lines:
        raise (BadInput if status == 2 else Error)(lines[-1].replace(f"{CONFIG}: ", ""))
    raise Error(f"forage ended with status {status}\n{said[-1000:]}".rstrip())


def ask(*words: object) -> bytes:
    """The output of a command that only reads."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        # With one pipe only, Python reads a large output in one piece.
        result = subprocess.run([program(), *map(str, words)], stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=errors)
        errors.seek(0)
        said = errors.read()
    check(result.returncode, said)
    sys.stderr.write(said)
    return result.stdout


def open_channel() -> tuple[int, int]:
    """The program draws its bar on a terminal, and writes a line now and then to anything else."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        return os.pipe()
    ours, its = pty.openpty()
    tty.setraw(its)
    return ours, its


def chunks(channel: io.RawIOBase) -> Iterator[str]:
    with contextlib.suppress(OSError):  # how a terminal says that the other side has closed
        while chunk := channel.read(1 << 16):
            yield chunk.decode(errors="replace")


def relay(channel: io.RawIOBase) -> str:
    """Passes everything on to sys.stderr, and returns the end of it."""
    said = ""
    for text in chunks(channel):
        said = (said + text)[-10000:]
        # A notebook cannot erase a line, only write over it.
        sys.stderr.write(text if sys.stderr.isatty()
                         else text.replace("\r", "\r" + " " * 80 + "\r").replace("\033[K", ""))
        sys.stderr.flush()
    return said.replace("\033[K", "")


def work(launcher: Sequence[str], command: str, config: str) -> None:
    """Runs `run` or `sweep` to its end. It saves and stops on Ctrl-C, and if this process dies."""
    words = [*launcher, program(), command, "--config", CONFIG]
    ours, its = open_channel()
    end_with_parent = functools.partial(ctypes.CDLL(None).prctl, PR_SET_PDEATHSIG, signal.SIGTERM)
    with io.FileIO(ours) as channel, io.FileIO(its, "w") as errors, \
            tempfile.TemporaryFile("w+", encoding="utf-8") as settings:
        settings.write(config)
        settings.seek(0)
        process = subprocess.Popen(words, stdin=settings, stdout=subprocess.DEVNULL, stderr=errors,
                                   env={**os.environ, "FORAGE_PYTHON": sys.executable},
                                   preexec_fn=end_with_parent)
        try:
            errors.close()
            said = relay(channel)
        except BaseException:
            # Launchers pass USR1 on, and answer TERM by killing. But USR1 awaits a turn's first
            # games, so a second Ctrl-C sends TERM all the same.
            process.send_signal(signal.SIGUSR1 if launcher else signal.SIGTERM)
            try:
                relay(channel)
            except KeyboardInterrupt:
                process.terminate()
            raise
        finally:
            process.wait()
    check(process.returncode, said)

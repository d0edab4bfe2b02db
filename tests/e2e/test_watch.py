"""forage watch, into a pipe and on a pseudo-terminal."""
import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import termios

import pytest

from harness import SMALL, command, forage, refusal, wait_until
from viewing import ADAPTIO, HILL, board_score

HEADING = re.compile(r"board (\d+)  step (\d+)/(\d+)  score (-?\d+)  ([a-z -]+)")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Screen:
    """watch on a terminal of its own."""

    def __init__(self, *words, size=(24, 80), keys=True, **environment):
        self.master, self.slave = pty.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", *size, 0, 0))
        self.modes = termios.tcgetattr(self.slave)
        self.text = ""
        self.process = subprocess.Popen(
            command("watch", *words), stdin=self.slave if keys else subprocess.DEVNULL,
            stdout=self.slave, start_new_session=True,
            env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)

    def read(self):
        while select.select([self.master], [], [], 0)[0]:
            self.text += os.read(self.master, 1 << 16).decode()
        return self.text

    def press(self, keys, expect):
        """Returns all that was drawn after the keys."""
        seen = len(self.read()) if keys else 0
        os.write(self.master, keys.encode())
        wait_until(lambda: expect in self.read()[seen:])
        return self.text[seen:]

    def assert_restored(self, code):
        wait_until(lambda: self.read() and self.process.poll() is not None)
        assert self.process.returncode == code
        assert termios.tcgetattr(self.slave) == self.modes
        assert re.findall(r"\x1b\[\?(\d+[hl])", self.read())[-3:] == ["7h", "25h", "1049l"]


@pytest.mark.parametrize("player", ["reference", "random --encoding mitchell --width 5 --seed 9",
                                    "hunter --ticks 80", "random --game adaptio --ticks 40"])
@pytest.mark.parametrize("board", [1, 3])
def test_a_pipe_gets_every_frame_up_to_the_score_that_the_engine_gives(player, board):
    text = forage("watch", player, f"--board {board}").stdout
    headings = HEADING.findall(text)
    assert [int(heading[1]) for heading in headings] == list(range(len(headings)))
    assert headings[-1][3:] == (str(board_score(player, board=board)), "game over")
    assert "\x1b" not in text


def test_robi_does_what_the_heading_says():
    frames = forage("watch reference --width 6 --height 4").stdout.split("\n\n")
    moves = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0), "pick": (0, 0)}

    def place(frame):
        (found,) = [(row.index("@") // 2, y) for y, row in enumerate(frame.splitlines())
                    if "@" in row]
        return found

    for before, after in zip(frames, frames[1:]):
        action = HEADING.match(before).group(5)
        if action in moves:
            assert place(after) == tuple(map(sum, zip(place(before), moves[action])))
        assert (action == "pick") == ("@o" in before and "@ " in after
                                      and place(before) == place(after))


@pytest.mark.parametrize("settings", [SMALL + " --steps 30", ADAPTIO, ADAPTIO + " --agent planner"])
def test_a_run_plays_under_its_own_settings(settings):
    forage("run --out r", settings)
    assert int(HEADING.findall(forage("watch r").stdout)[-1][3]) == board_score("r")


def test_keys():
    with Screen("reference --speed 0.5") as screen:
        screen.press("", "step 0/200")
        screen.press(" r", "space play")
        screen.press(".\x1b[C", "step 2/200")
        screen.press("n", "board 2  step 0/200")
        screen.press("+" * 12 + "-", "(500/s)")
        screen.press(" ", f"step 200/200  score {board_score('reference', board=2)}  game over")
        screen.press("pp", "board 1")
        screen.press("q", "\x1b[?1049l")
        screen.assert_restored(0)
        assert COLOUR.search(screen.text)


@pytest.mark.parametrize("ending, code", [("\x03", 130), (signal.SIGTERM, 143)])
def test_an_interruption_restores_the_terminal(ending, code):
    with Screen("reference") as screen:
        screen.press("", "q quit")
        assert termios.tcgetattr(screen.slave) != screen.modes
        if isinstance(ending, str):
            screen.press(ending, "\x1b[?1049l")
        else:
            screen.process.send_signal(ending)
        screen.assert_restored(code)


def test_a_large_board_follows_the_player_without_colour():
    with Screen("hunter --speed 1000 --ticks 40", size=(12, 30), keys=False,
                NO_COLOR="1") as screen:
        screen.assert_restored(0)
        assert not COLOUR.search(screen.text)
        frames = screen.text.split("\x1b[H")[1:]
        assert len(frames) >= 40
        for frame in frames:
            rows = frame.split("\x1b[J")[0].split("\x1b[K\r\n")[2:-1]
            assert [len(row) for row in rows] == [30] * 9
            assert "@" in "".join(rows)


def test_refusals():
    assert "243 are needed" in refusal("watch 123")
    assert "--board" in refusal("watch reference --board 0")
    assert "hill has no replay" in refusal("watch 1,2", program=HILL)

"""forage play against a scripted server on loopback."""
import json
import socket
import struct
import time
from contextlib import contextmanager

import pytest
from harness import SHARED, forage, refusal, start

GENOME = "-1.4755,1.1689,-4.6518,1,2.2665,4.6815,0.0736,0.0221,0.0065,0.0318"
SIGHT = [(x, y) for x in range(-5, 6) for y in range(-5, 6) if x * x + y * y <= 25]
CAPTURE = SHARED / "adaptio" / "protocol_capture.jsonl"


def framed(body):
    return struct.pack("<i", len(body)) + body


def message(kind, payload=None):
    return framed(json.dumps({"type": kind, "payload": payload}).encode())


def leader_board(ticks, rival="Teszt2"):
    seats = [("RemotePlayer", True, 9.0), (rival, True, 12), ("c", False, 5), ("d", True, 9)]
    return {"ticks": ticks,
            "players": [dict(zip(("name", "active", "maxSize"), seat)) for seat in seats]}


def view(tick, food, pos=(20, 20), active=True):
    vision = [{"relative_coord": cell, "value": 3.0 if cell == food else 0, "player": None}
              for cell in SIGHT]
    vision[40]["player"] = {"size": 9.0, "name": "RemotePlayer"}
    return message("gameData", {"pos": pos, "tick": tick, "active": active, "size": 9.0,
                                "vision": vision, "leaderBoard": leader_board(tick)})


class Table:
    """The server's end of a connection, and the client's process."""

    def __init__(self, connection, client):
        self.connection, self.client = connection, client
        self.stream = connection.makefile("rb")
        self.send = connection.sendall

    def receive(self):
        header = self.stream.read(4)
        return header and json.loads(self.stream.read(*struct.unpack("<i", header)).decode("ascii"))

    def move(self):
        request = self.receive()
        assert (request["command"], request["name"]) == ("SetAction", "RemotePlayer")
        return request["payload"]

    def close(self):
        self.stream.close()
        self.connection.close()

    def outcome(self, code=0):
        out, err = self.client.communicate(timeout=60)
        assert self.client.returncode == code, err
        return out, err


@contextmanager
def table(*words):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        with start("play", *words, "--host 127.0.0.1 --port", server.getsockname()[1]) as client:
            try:
                connection, _ = server.accept()
                connection.settimeout(60)
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                seat = Table(connection, client)
                assert seat.receive() == {"command": "SetName", "name": "RemotePlayer",
                                          "payload": None}
                yield seat
                seat.close()
            finally:
                client.kill()


@pytest.mark.parametrize("player", [GENOME, "hunter"])
def test_plays_game_after_game_and_prints_the_leader_board(player):
    with table(player) as seat:
        for _ in range(2):
            seat.send(message("started", {"tickLength": 0.2}) + view(0, (-2, 2)))
            assert seat.move() == "-+"
            seat.send(view(1, (0, -2), pos=(19, 21)))
            assert seat.move() == "0-"
            seat.send(view(2, (1, 0), active=False) + message("leaderBoard", leader_board(2))
                      + message("readyToStart"))
        seat.send(message("serverClose"))
        out, _ = seat.outcome()
        assert not seat.receive()
    board = ["  1.     12  alive  Teszt2", "  2.      9  alive  RemotePlayer (you)",
             "  2.      9  alive  d", "  4.      5  dead   c"]
    assert out.splitlines() == ["game 1, 2 ticks", *board, "game 2, 2 ticks", *board]


def test_plays_the_champion_of_a_run_whose_files_are_gone(tmp_path):
    board = tmp_path / "my map.txt"
    board.write_text("1 1 1 1 1 1\n" * 6)
    forage("run --game adaptio --population 4 --games 2 --generations 1 --out run --map", board)
    board.unlink()
    moves = []
    for player in ("run", "run/best.txt"):
        with table(player) as seat:
            seat.send(b"".join(view(tick, cell) for tick, cell in enumerate(SIGHT)))
            moves.append([seat.move() for _ in SIGHT])
    assert moves[0] == moves[1]


def test_frames_may_be_split_anywhere():
    data = message("started", {"tickLength": 0.2}) + view(0, (2, 0))
    with table(GENOME) as seat:
        for cut in (1, 3, 4, 30, 55, 57, 1000, len(data) - 1):
            seat.send(data[:cut])
            time.sleep(0.02)
            seat.send(data[cut:])
            assert seat.move() == "+0"


def test_text_from_the_server_is_shown_without_its_escapes():
    with table(GENOME, "--games 1") as seat:
        seat.send(framed(b"JSON parsing error\x1b[2J") + framed(b"") + message("news", [1])
                  + message("leaderBoard", leader_board(5, "\x1b]0;x\x07\x9bÁrpád\n")))
        out, err = seat.outcome()
    assert "the server says: JSON parsing error?[2J" in err
    assert "?]0;x??Árpád?\n" in out


@pytest.mark.parametrize("last_words", [b"", b"\x10", view(0, (1, 0))[:99], view(0, (1, 0)) * 9],
                         ids=["nothing", "part of a length", "part of a body", "unanswered"])
def test_a_server_that_hangs_up_is_no_error(last_words):
    with table(GENOME) as seat:
        seat.send(last_words)
        seat.close()
        assert "the server has closed" in seat.outcome()[1]


@pytest.mark.parametrize("data, code, words", [
    (struct.pack("<i", -5), 1, "frame length of -5 bytes"),
    (b"HTTP/1.1 400", 1, "frame length of 1347703880 bytes"),
    (message("gameData", {"pos": [1, 1]}), 1, "with a bad"),
    (view(0, (1, 0), pos=(38, 20)), 2, "--board-size"),
], ids=["negative", "huge", "incomplete", "larger board"])
def test_nonsense_gets_a_clear_error(data, code, words):
    with table(GENOME) as seat:
        seat.send(data)
        assert words in seat.outcome(code)[1].splitlines()[-1]


def test_a_start_off_the_corners_hints_at_the_board_size():
    with table(GENOME, "--board-size 44") as seat:
        seat.send(view(0, (1, 0), pos=(28, 28)) + message("serverClose"))
        assert "not a start on a board of size 44" in seat.outcome()[1]


def test_a_closed_port_and_a_bad_genome_are_explained():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"--host 127.0.0.1 --port {closed.getsockname()[1]}"
        assert "start the server" in forage("play hunter", address, code=1).stderr
        assert "not an AdaptIO genome" in refusal("play 1,2,3", address)


@pytest.mark.skipif(not CAPTURE.exists(), reason="the course server's capture is outside data")
def test_follows_a_recorded_session():
    records = [json.loads(line) for line in CAPTURE.read_text().splitlines()]
    with table(GENOME, "--ticks 5 --games 2 --restart") as seat:
        for sent in (record["json"] for record in records[:-1] if record["dir"] == "s2c"):
            seat.send(message(sent["type"], sent["payload"]))
            if sent["type"] == "gameData" and sent["payload"]["tick"] < 5:
                step = tuple("-0+".index(sign) - 1 for sign in seat.move())
                assert sent["payload"]["vision"][SIGHT.index(step)]["value"] != 9
            elif sent["type"] == "readyToStart":
                assert [seat.receive()["payload"]["type"] for _ in range(2)] == ["reset", "start"]
        out, _ = seat.outcome()
        assert not seat.receive()
    assert "  3.      7  alive  RemotePlayer (you)" in out.splitlines()

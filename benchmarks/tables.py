"""A class's server under load, on one core: python benchmarks/tables.py [tables|lab] [SECONDS]"""

import asyncio
import html
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from tornado.websocket import websocket_connect

import workbench as wb

PLAYERS, SEATS, STUDENTS = 300, 6, 30
THINKING_SECONDS = 1, 5


class Device:
    @classmethod
    async def at(cls, link, width=390):
        self = cls()
        self.origin, self.parts, self.changed = link.partition("/t/")[0], {}, asyncio.Event()
        address = f"{link.replace('http', 'ws', 1)}/socket?width={width}"
        self.socket = await websocket_connect(address, on_message_callback=self.hear)
        await self.changed.wait()
        return self

    def hear(self, text):
        if text and "parts" in (message := json.loads(text)):
            self.parts |= message["parts"]
            self.changed.set()
        elif text:
            self.answer.set_result(message)

    def find(self, pattern):
        return [*map(html.unescape, re.findall(pattern, "".join(self.parts.values())))]

    async def until(self, pattern):
        while not (found := self.find(pattern)):
            self.changed.clear()
            await self.changed.wait()
        return found

    async def do(self, action, value=None):
        self.answer, stamp = asyncio.Future(), next(iter(self.find('data-stamp="(.*?)"')), None)
        sent = {"ticket": 1, "action": action, "value": value, "stamp": stamp}
        self.socket.write_message(json.dumps(sent))
        answer = await self.answer
        assert "error" not in answer, answer
        return answer


@contextmanager
def class_server(game):
    with tempfile.TemporaryDirectory() as folder:
        rules = game.save(Path(folder, "rules.toml"))
        options = ["--game", rules, "--no-browser", "--port", "0"]
        command = [sys.executable, "-m", "workbench", "class", folder, *options]
        with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                server.cpu_affinity(server.cpu_affinity()[-1:])
                lines = (line for line in server.stdout if "http" in line)
                yield server, next(lines).split()[-1], next(lines).split()[-1]
            finally:
                server.kill()


def peak_megabytes(server):
    return (
        int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) // 1024
    )


async def enrol(link, name):
    door = await Device.at(link)
    page = await Device.at(door.origin + (await door.do("join", name))["go"])
    door.socket.close()
    return page


async def play(device, waits):
    while True:
        moves = await device.until('data-move="(.*?)"')
        await asyncio.sleep(random.uniform(*THINKING_SECONDS))
        began = time.perf_counter()
        await device.do("move", random.choice(moves))
        # The answer is written after the whole table's pages, so those are read within two turns.
        await asyncio.sleep(0)
        await asyncio.sleep(0)
        waits.append(time.perf_counter() - began)


async def tables(seconds=60):
    with class_server(wb.game("resistance").variant(players=SEATS)) as (server, link, own):
        teacher = await Device.at(own, 1200)
        pages = [await enrol(link, f"Student {n}") for n in range(PLAYERS)]
        await teacher.do("deal", "0")
        links = [(await page.until('href="(/t/.*?)"'))[0] for page in pages]
        devices, waits = [await Device.at(teacher.origin + each) for each in links], []
        playing = [asyncio.create_task(play(device, waits)) for device in devices]
        used, began = sum(server.cpu_times()[:2]), time.monotonic()
        while (spent := time.monotonic() - began) < float(seconds):
            await asyncio.sleep(5)
            await teacher.do("rematch")
        assert not any(task.done() for task in playing)
        median, late, worst = 1000 * np.quantile(waits, [0.5, 0.95, 1])
        busy, rate = (sum(server.cpu_times()[:2]) - used) / spent, len(waits) / spent
        print(
            f"{PLAYERS} players at {PLAYERS // SEATS} tables, {rate:.0f} moves a second: "
            f"half shown in {median:.0f} ms, 95% in {late:.0f} ms, all in {worst:.0f} ms; "
            f"{busy:.0%} of a core, {peak_megabytes(server)} MB"
        )


async def lab():
    async def change(page, number):
        await page.do("game", "0")
        await page.do("rule move_points", str(4 + number % 3))
        await page.do("rule max_turns", str(40 + number))
        await page.until(r'class="wb-figures"><div class="wb-study')
        return time.monotonic() - began

    with class_server(wb.game("decoys")) as (server, link, _):
        pages = [await enrol(link, f"Student {n}") for n in range(STUDENTS)]
        began = time.monotonic()
        waits = await asyncio.gather(*map(change, pages, range(STUDENTS)))
        print(
            f"{STUDENTS} students each change Decoys at once: the first has figures in "
            f"{min(waits):.0f} s, and the last in {max(waits):.0f} s; {peak_megabytes(server)} MB"
        )


if __name__ == "__main__":
    for name in sys.argv[1:2] or ("tables", "lab"):
        asyncio.run({"tables": tables, "lab": lab}[name](*sys.argv[2:]))

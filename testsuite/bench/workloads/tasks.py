"""Everyday Python: objects, text, parsers and the standard library.
Usage: python tasks.py usual|other ROUNDS SEED
SPDX-License-Identifier: GPL-3.0-or-later"""

import ast
import base64
import csv
import heapq
import io
import itertools
import json
import logging
import pickle
import re
import struct
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from configparser import ConfigParser
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from fractions import Fraction
from html.parser import HTMLParser
from random import Random
from urllib.parse import parse_qsl, urlencode, urlsplit

random = Random(int(sys.argv[3]))


def word() -> str:
    return "".join(random.choices("aeiklmnorst", k=random.randint(2, 6)))


@dataclass
class Order:
    customer: str
    items: list[tuple[str, int]]
    discount: float

    @property
    def total(self) -> float:
        return sum(price for _, price in self.items) * (1 - self.discount)


def serve_orders() -> int:
    log = io.StringIO()
    logger = logging.Logger("orders")
    logger.addHandler(logging.StreamHandler(log))
    for _ in range(30):
        query = urlencode({word(): random.randrange(500) for _ in range(4)})
        url = urlsplit(f"https://shop.example/{word()}?{query}")
        order = Order(url.path[1:], [(name, int(price)) for name, price
                                     in parse_qsl(url.query)], random.random())
        reply = json.loads(json.dumps(asdict(order)))
        try:
            logger.info("%s pays %.2f", reply[random.choice(
                ("customer", "items", "coupon"))], order.total)
        except KeyError as error:
            logger.warning(f"no {error} in {sorted(reply)}")
    return len(log.getvalue())


class Indexer(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.words: Counter[str] = Counter()

    def handle_data(self, data: str) -> None:
        self.words.update(re.findall(r"\w+", data.lower()))


def index_page() -> int:
    indexer = Indexer()
    indexer.feed("".join(
        f'<p class="{word()}">{word().title()} <b>{word()}</b> &amp; {word()}'
        for _ in range(80)))
    return sum(len(text) * n for text, n in indexer.words.most_common(20))


def read_settings() -> int:
    settings = ConfigParser()
    settings.read_string("".join(
        f"[host{n}]\nroot = /{word()}\nlog = %(root)s/{word()}\n"
        for n in range(20)))
    return sum(len(settings[name]["log"]) for name in settings.sections())


def formula(depth: int) -> str:
    if not depth:
        return random.choice(("x", "y", str(random.randint(1, 99))))
    form = random.choice(("({} + {})", "({} * {} % 97)", "max({}, {})",
                          "({} if x > y else {})", "sum([{}, {}])"))
    return form.format(formula(depth - 1), formula(depth - 1))


def evaluate_formulas() -> int:
    total = 0
    for _ in range(8):
        tree = ast.parse(f"lambda x, y: {formula(3)}", mode="eval")
        function = eval(compile(tree, "formula", "eval"))
        total += len(ast.unparse(tree)) + sum(map(function, range(20),
                                                  range(20, 0, -1)))
    return total


def shortest_paths() -> int:
    roads = defaultdict(list)
    for _ in range(600):
        roads[random.randrange(150)].append((random.randrange(150),
                                             random.uniform(1, 9)))

    def visits() -> Iterator[float]:
        seen, queue = set(), [(0.0, 0)]
        while queue:
            distance, town = heapq.heappop(queue)
            if town not in seen:
                seen.add(town)
                yield distance
                for other, length in roads[town]:
                    heapq.heappush(queue, (distance + length, other))

    return round(sum(visits()))


def large_numbers() -> int:
    harmonic = sum(Fraction(1, random.randint(1, 9999)) for _ in range(150))
    modulus = random.getrandbits(500) | 1
    return len(str(harmonic)) + pow(3, modulus - 1, modulus) % 1000


def pack_records() -> int:
    records = [(n, date(2000, 1, 1) + timedelta(n * 3), complex(n, 1) ** 2,
                "\u00e9\u4e16" * (n % 9)) for n in range(300)]
    table = io.StringIO()
    csv.writer(table).writerows(pickle.loads(pickle.dumps(records)))
    data = bytearray(base64.b64encode(table.getvalue().encode("utf-16")))
    data.reverse()
    checksum: int = sum(number for number, in struct.iter_unpack("<I", data))
    rows = list(csv.reader(table.getvalue().swapcase().splitlines()))
    return checksum + len(rows)


def combine_sets() -> int:
    sets = [frozenset(range(n, 400, n)) for n in range(3, 24)]
    return sum(len(a ^ b) + len(a & b)
               for a, b in itertools.combinations(sets, 2))


TASKS = {"usual": (serve_orders, index_page, read_settings, evaluate_formulas,
                   shortest_paths),
         "other": (large_numbers, pack_records, combine_sets)}

print(sum(task() for _ in range(int(sys.argv[2]))
          for task in TASKS[sys.argv[1]]))

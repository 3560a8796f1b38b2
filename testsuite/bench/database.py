"""PostgreSQL's inputs: a small bank, and seeded statements to run on it.
SPDX-License-Identifier: GPL-3.0-or-later"""

import os
import shutil
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from process import run

PROGRAMS = Path("/usr/lib/postgresql/15/bin")
ACCOUNTS, BRANCHES = 10000, 50

SCHEMA = f"""\
create table branch (id int primary key, city text, balance bigint)
create table account (id int primary key, branch int, owner text, balance int)
create table transfer (account int, amount int, note varchar(40))
create index on account (branch)
create index on transfer (account)
insert into branch select n, 'city' || n % 7, 0 \
  from generate_series(1, {BRANCHES}) n
insert into account select n, 1 + n % {BRANCHES}, md5(n::text), n * 7 % 1000 \
  from generate_series(1, {ACCOUNTS}) n
vacuum analyze
alter database template1 is_template false
alter database template0 is_template false
drop database template1
drop database template0
"""

# Each has its weight.
USUAL = {
    "select owner, balance from account where id = {account}": 30,
    "update account set balance = balance + {amount} where id = {account}": 20,
    "update branch set balance = balance + {amount} where id = {branch}": 10,
    "insert into transfer values ({account}, {amount}, 'at {branch}')": 15,
    "delete from transfer where account = {account}": 3,
    "select a.owner, b.city from account a join branch b on b.id = a.branch"
    " where a.id between {account} and {account} + 5 order by a.owner": 8,
    "select count(*), sum(balance), max(owner) from account"
    " where branch = {branch} and balance > {amount}": 4,
    "select b.city, count(*) from transfer t, account a, branch b"
    " where t.account = a.id and a.branch = b.id and t.account"
    " between {account} and {account} + 200 group by 1 order by 1": 2,
}

_SOME = " from account where id between {account} and {account} + 300"
OTHER = dict.fromkeys((
    "select sum(sqrt(balance::numeric + {branch}) / 7)" + _SOME,
    "select max(regexp_replace(owner, '([a-f]+)(\\d)', '\\2\\1', 'g'))"
    + _SOME,
    "select length(jsonb_agg(jsonb_build_object(owner, array[id, balance]))"
    "::text)" + _SOME,
    "select max(to_char(date '2000-01-01' + balance * interval '7 hours',"
    " 'Dy DD Mon YYYY'))" + _SOME,
    "select sum(r) from (select rank() over (partition by id % 9"
    " order by balance) r" + _SOME + ") ranks",
    "with recursive c(n) as (values ({account}::bigint) union select"
    " (n * 31 + 7) % 1009 from c) select count(*) from c"), 1)


def _statements(forms: dict[str, int], seed: int, count: int) -> bytes:
    random = Random(seed)
    return "".join(
        form.format(account=random.randint(1, ACCOUNTS),
                    branch=random.randint(1, BRANCHES),
                    amount=random.randint(-500, 500)) + "\n"
        for form in random.choices(list(forms), list(forms.values()), k=count)
    ).encode()


def transactions(seed: int, count: int) -> bytes:
    return _statements(USUAL, seed, count)


def reports(seed: int, count: int) -> bytes:
    return _statements(OTHER, seed, count)


def cluster() -> bytes:
    """A tar archive of a data directory, made by Debian's own server."""
    with TemporaryDirectory() as data:
        user = []
        if os.getuid() == 0:
            shutil.chown(data, "nobody")
            user = ["setpriv", "--reuid=nobody", "--regid=nogroup",
                    "--clear-groups"]
        run([*user, PROGRAMS / "initdb", "--no-locale", "--encoding=UTF8",
             "--no-sync", "--wal-segsize=1", data], Path(data))
        run([*user, "sh", "-c", 'printf %s "$1" | "$0" --single -F -D . '
             "-c exit_on_error=on postgres", PROGRAMS / "postgres", SCHEMA],
            Path(data))
        return run(["tar", "-c", "."], Path(data)).output

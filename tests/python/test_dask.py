"""lath.dask, on a scheduler and worker processes that listen on loopback only."""

import os
import re
import signal
from pathlib import Path

import distributed
import psutil
import pyarrow as pa
import pytest
from spread_tables import EVERY_STATISTIC, check_aggregate, check_convert, misleading_cuts, sales, write

import lath.dask

PIECE_BYTES = "200"


@pytest.fixture(scope="module")
def client():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LATH_TEST_PIECE_BYTES", PIECE_BYTES)
        with (
            distributed.LocalCluster(
                n_workers=2,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
            ) as cluster,
            distributed.Client(cluster) as connected,
        ):
            yield connected


def on(client, task_bytes):
    return (
        lambda *args, **options: lath.dask.convert(*args, client=client, task_bytes=task_bytes, **options),
        lambda *args, **options: lath.dask.aggregate(*args, client=client, task_bytes=task_bytes, **options),
    )


def check_results(client, tmp_path):
    convert, aggregate = on(client, 30_000)
    table = write(tmp_path / "in" / "a.csv", sales(2000))
    lath.convert(table, table.with_name("b.parquet"), row_group_rows=200)
    for source in (table, table.parent):
        rows, _ = check_convert(convert, source, tmp_path / "out", replace=True)
        groups, _ = check_aggregate(aggregate, source, by=["shop", "till"], **EVERY_STATISTIC)
        assert sum(groups["count"].to_pylist()) == rows.num_rows >= 2000


def check_wrong_guesses(client, tmp_path):
    convert, _ = on(client, 2000)
    rows, _ = check_convert(convert, write(tmp_path / "in.csv", misleading_cuts(30)), tmp_path / "out")
    assert rows.num_rows == 30


def check_late_types_and_faults(client, tmp_path):
    convert, aggregate = on(client, 300_000)
    lines = ["n,code,filler"] + [f"{i},{i},{'x' * 1000}" for i in range(1300)] + ["0.5,n.a.,"]
    rows, notes = check_convert(convert, write(tmp_path / "in.csv", lines), tmp_path / "out")
    assert (rows.schema.types, len(notes)) == ([pa.float64(), pa.string(), pa.string()], 1)
    lines[1150] = lines[1290] = "1,2,3,4"
    error, _ = check_aggregate(aggregate, write(tmp_path / "in.csv", lines), sum="n")
    assert error[2] == 1151


def check_defaults(client, tmp_path):
    write(tmp_path / "in.csv", ["n", "1", "2"])
    with pytest.MonkeyPatch.context() as patch, client.as_current():
        patch.chdir(tmp_path)
        lath.dask.convert(["in.csv"], "out/")
        assert lath.dask.aggregate("out", sum="n").to_pydict() == {"sum_n": [3]}
        with pytest.raises(TypeError, match="only paths"):
            lath.dask.aggregate(b"n\n1\n", count=True)
        with pytest.raises(lath.UsageError, match="task_bytes"):
            lath.dask.aggregate("in.csv", count=True, task_bytes=0)


def check_the_manual(client, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "dask.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    example, addresses = re.subn(r'tcp://[^"]+', client.scheduler.address, example)
    assert addresses == 1
    write(tmp_path / "exports" / "a.csv", ["region,amount", "north,1", "south,5", "north,2"])
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path)
        exec(example, names)
    names["client"].close()
    assert names["medians"].to_pydict() == {
        "region": ["north", "south"],
        "count": [2, 1],
        "median_amount": [1.5, 5],
    }


def kill_a_worker(client, marker):
    """The first worker to finish a task dies before it can say so, and leaves that task's work behind."""

    class Killer(distributed.WorkerPlugin):
        name = "killer"

        def transition(self, key, start, finish, **_):
            if (start, finish) != ("executing", "memory"):
                return
            try:
                with open(marker, "x") as file:
                    file.write(str(os.getpid()))
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)

    client.wait_for_workers(2)
    client.register_plugin(Killer())


def check_killed_workers(client, tmp_path):
    convert, aggregate = on(client, 20_000)
    table = write(tmp_path / "in.csv", sales(2000))
    kill_a_worker(client, tmp_path / "first")
    assert check_convert(convert, table, tmp_path / "out")[0].num_rows == 2000
    kill_a_worker(client, tmp_path / "second")
    assert check_aggregate(aggregate, table, by="till", **EVERY_STATISTIC)[0].num_rows == 5
    killed = {int((tmp_path / name).read_text()) for name in ("first", "second")}
    assert len(killed) == 2
    assert not killed & set(client.run(os.getpid).values())


def test_a_cluster_gives_the_results_of_one_machine(client, tmp_path):
    """One test, so that parallel runs of the suite start one cluster."""
    processes = [psutil.Process(pid) for pid in (os.getpid(), *client.run(os.getpid).values())]
    sockets = [socket for process in processes for socket in process.net_connections()]
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
    for check in (
        check_results,
        check_wrong_guesses,
        check_late_types_and_faults,
        check_defaults,
        check_the_manual,
        check_killed_workers,
    ):
        (folder := tmp_path / check.__name__).mkdir()
        check(client, folder)

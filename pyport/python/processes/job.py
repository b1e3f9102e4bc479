"""The process of one job."""

import gc
import os
import pickle
import sys
import tempfile
import traceback
import warnings
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from importlib import import_module, invalidate_caches
from typing import Any

import cloudpickle
import psutil

from pyport.core.channel import Channel
from pyport.core.children import ONE_THREAD, temporary_in
from pyport.core.limits import PORT_MEMORY, confine
from pyport.python.processes.isolation import SETTINGS, Order

_tried: set[str] = set()


class News(Enum):
    """What a job tells its helper."""

    STARTED = auto()  # with its process id
    ANSWER = auto()  # with the answer, pickled
    ENDED = auto()  # with a traceback, or None


def prepare(order: Order) -> None:
    """Do what can be done ahead of a job. What fails here is left for the job to report."""
    for name in ("numpy", *order.preload):
        if name not in _tried:
            _tried.add(name)
            gc.disable()  # imports make many objects, and no garbage
            with suppress(Exception, SystemExit):
                import_module(name)
            gc.freeze()
            gc.enable()
    if order.setting:
        with suppress(Exception):
            _load(order.setting.shared)


def run(order: Order, helper: Channel, folder: str) -> None:
    assert order.setting and order.job
    try:
        import numpy as np

        os.chdir(folder)
        os.environ.clear()
        os.environ.update(order.setting.environment | SETTINGS | ONE_THREAD | temporary_in(folder))
        tempfile.tempdir = folder
        sys.path[:] = order.setting.path
        invalidate_caches()
        sys.argv = [""]
        sys.dont_write_bytecode = True
        sys.breakpointhook = lambda *_, **__: None
        sys.stdin, sys.stdout, sys.stderr = (
            open(os.devnull, mode, encoding="utf-8", errors="replace")  # noqa: SIM115
            for mode in "rww"
        )
        warnings.simplefilter("ignore")
        np.seterr(all="ignore")
        job, shared = pickle.loads(order.job), _load(order.setting.shared)
        confine(psutil.Process().memory_info().vms + PORT_MEMORY)
        helper.send((News.STARTED, os.getpid()))
        for answer in job(shared):
            helper.send((News.ANSWER, cloudpickle.dumps(answer)))
    except BaseException:
        helper.send((News.ENDED, traceback.format_exc()))
    else:
        helper.send((News.ENDED, None))


def serve(helper: Channel) -> None:
    """Where there is no fork: get ready, and run the first job that comes."""
    while True:
        order: Order = helper.receive()
        prepare(order)
        if order.job:
            return run(order, helper, os.getcwd())


@lru_cache(maxsize=1)
def _load(shared: bytes) -> Any:
    return pickle.loads(shared)

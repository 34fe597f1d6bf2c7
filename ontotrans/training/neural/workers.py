"""The device of this process, and its place among those that `torchrun` started."""

import contextlib
import ctypes
import os
import platform
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch import distributed

from ontotrans.engines.neural.device import has_bfloat16
from ontotrans.errors import ModelError

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h


@dataclass(frozen=True)
class Worker:
    device: torch.device
    rank: int = 0
    count: int = 1

    @property
    def is_first(self) -> bool:
        return self.rank == 0

    def mixed_precision(self) -> Any:
        kind = self.device.type
        return torch.autocast(kind, torch.bfloat16, enabled=has_bfloat16(kind))

    def add_up(self, tensors: Iterable[torch.Tensor]) -> None:
        """Each tensor becomes its sum over all workers."""
        if self.count > 1:
            for pending in [distributed.all_reduce(t, async_op=True) for t in tensors]:
                pending.wait()


@contextlib.contextmanager
def joined(device: str) -> Iterator[Worker]:
    with _fast_cpu(), _joined(device) as worker:
        yield worker


@contextlib.contextmanager
def _joined(device: str) -> Iterator[Worker]:
    has_gpu = device != "cpu" and torch.cuda.is_available()
    if device == "cuda" and not has_gpu:
        raise ModelError("--device cuda: torch finds no CUDA GPU; use --device cpu")
    place = torch.device("cpu")
    if has_gpu:
        place = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        if place.index >= torch.cuda.device_count():
            raise ModelError("torchrun started more processes on this machine than it has GPUs")
        torch.cuda.set_device(place)
    if not distributed.is_available() or not distributed.is_torchelastic_launched():
        yield Worker(place)
        return
    distributed.init_process_group("nccl" if has_gpu else "gloo")
    try:
        yield Worker(place, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()


@contextlib.contextmanager
def _fast_cpu() -> Iterator[None]:
    """Tiny gradients and fresh pages for every tensor otherwise take most of a step's time."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)  # it changes all arithmetic, Python's too

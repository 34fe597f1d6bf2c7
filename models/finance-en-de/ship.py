"""Write a trained network as a pack's model, or as a folder for `--model`."""

from collections.abc import Iterable
from pathlib import Path

from low_rank import LowRankT5
from pupil import NEW_TOKENS, Pupil

from ontotrans.engines.neural import original
from ontotrans.engines.neural.adapter import merge, pack
from ontotrans.engines.neural.shortlist import write_shortlist


def ship(pupil: Pupil, network: LowRankT5, shortlist: Iterable[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    config = {
        "format_version": original.FORMAT_VERSION,
        "annotation": pupil.method,
        "pair": ["en", "de"],
        "examples": True,
    }
    rows = dict(zip(NEW_TOKENS, network.new_rows().detach().numpy(), strict=True))
    pack(pupil.name, pupil.folder, network.factors(), rows, config, folder / "adapter.safetensors")
    write_shortlist(folder, shortlist)


def merged(pupil: Pupil, folder: Path) -> None:
    """Make the folder that `ship` wrote a Hugging Face model."""
    adapter = folder / "adapter.safetensors"
    merge(adapter, pupil.folder, folder)
    adapter.unlink()

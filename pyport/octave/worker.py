"""The process that owns Octave, and the only code that imports oct2py.

Importing oct2py starts an Octave, changes the environment, and arranges to delete a file from the
working folder. So session.py runs this module in a child process, in a private folder.
"""

import gc
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

from pyport.core.channel import Channel
from pyport.core.children import remove_folder
from pyport.core.limits import OCTAVE_MEMORY, confine
from pyport.octave.stubs import write_stubs

# What oct2py imports and never uses here: mostly a Jupyter kernel.
_UNUSED = """
    asyncio IPython IPython.display metakernel._metakernel metakernel.magic metakernel.parser
    metakernel.process_metakernel
"""


def serve(parent: Channel) -> None:
    """Answer each request with (result, error).

    A request, for pyport_request.m, comes with a folder to remove afterwards, if any.
    """
    confine(OCTAVE_MEMORY)
    home = Path(tempfile.mkdtemp(prefix="home"))
    os.chdir(home)
    os.environ["OCT2PY_TEMP_DIR"] = str(home)
    sys.modules["pandas"] = None  # type: ignore[assignment]  # optional to oct2py, and slow to load
    gc.disable()  # imports make many objects, and no garbage
    if short_cuts := parent.receive():
        _take_short_cuts()
    from oct2py import octave

    from pyport.octave.packing import pack, unpack

    shutil.copytree(Path(__file__).parent / "m", home, dirs_exist_ok=True)
    write_stubs(home / "stubs")
    if short_cuts:
        octave._engine.eval("pyport_serve")
    gc.freeze()
    gc.enable()
    while True:
        request, used = parent.receive()
        try:
            result = unpack(*octave.feval("pyport_request", *pack(request), verbose=False).flat)
        except Exception as error:
            parent.send((None, str(error)))
        else:
            parent.send((result, None))
        if used:  # only now has Octave left it
            remove_folder(used)


class _Unused(ModuleType):
    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(name, (), {"help_links": []})


def _take_short_cuts() -> None:
    """Make oct2py quicker to start and to call. session.py can go without."""
    if hasattr(os, "memfd_create"):  # oct2py rewrites these for each call: keep them off the disk
        for name in ("reader.mat", "writer.mat"):
            os.symlink(f"/proc/{os.getpid()}/fd/{os.memfd_create(name)}", name)
    sys.modules.update({name: _Unused(name) for name in _UNUSED.split()})
    from octave_kernel import kernel

    quick = {
        "_validate_executable": lambda *_: "",  # would start a whole Octave to ask its version
        "_get_temp_dir": lambda _: ".",  # would leave a folder
        "plot_settings": None,  # would be sent again before each call
    }
    # Its Octave starts while oct2py is still loading.
    engine = ThreadPoolExecutor().submit(
        type("Engine", (kernel.OctaveEngine,), quick), load_octaverc=False
    )
    vars(kernel)["OctaveEngine"] = lambda **_: engine.result()

    import numpy

    # SciPy asks for every name in NumPy.
    vars(numpy).update(
        {name: _Unused(name) for name in "f2py fft ma polynomial random testing".split()}
    )

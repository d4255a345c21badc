"""The entry point."""

import atexit
import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn


def _stop(number: int, _frame: object) -> NoReturn:
    raise SystemExit(128 + number)


def main() -> NoReturn:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is not signal.SIG_IGN:
            signal.signal(getattr(signal, name), _stop)
    # The work is already spread over threads, a chunk each.
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    # Arrow's own allocator is slower to start, and keeps a second pool beside NumPy's.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # A notebook's shell commands inherit its backend, which need not be installed here. No window is opened.
    os.environ["MPLBACKEND"] = "agg"
    # Imports make many objects and no garbage.
    gc.set_threshold(500_000)
    status = 0
    try:
        from regcli.cli.commands import program

        # On Windows, Click would expand wildcards in every argument, as in --na "*", and not only in files.
        program(prog_name="regcli", windows_expand_args=False)
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else 1
    except OSError as error:
        # Help could not be written. A command reports its own errors.
        status = 1
        if sys.stderr:
            print(f"Error: {error.strerror}", file=sys.stderr)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()
    # Libraries may tidy up, but Python's own shutdown would also wait for workers and unload every module.
    atexit._run_exitfuncs()
    os._exit(status)

"""Starts in a script's place and forks. Each child then runs a script as `python3 SCRIPT` would.

The launcher stops this process for good inside `os.fork`, and makes a child of it for each run. So what follows
that call runs only in a child, which is already confined and finds its command line on descriptor 3.

It imports only modules that are built in, since no file of a script could shadow those.
"""

import _thread
import _weakref
import atexit
import gc
import posix
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COMMAND_LINE = 3
# Dismantling the interpreter takes some milliseconds, which matter only to a run that is shorter than this.
SHORT_RUN = 0.02
IS_CPYTHON = sys.implementation.name == "cpython"
# These have a finaliser that nobody can notice.
IN_MEMORY = (sys.modules["_io"].BytesIO, sys.modules["_io"].StringIO)


def read_command_line() -> "list[str]":
    with open(COMMAND_LINE, "rb", buffering=0) as stream:
        words = stream.read().split(b"\0")[:-1]
    return [word.decode(sys.getfilesystemencoding(), "surrogateescape") for word in words]


def become(argv: "list[str]") -> "dict[str, Any]":
    """Makes this the interpreter of a script, and returns the script's namespace."""
    path = argv[0]
    whole = path if path.startswith("/") else posix.getcwd() + "/" + path
    module = type(sys)("__main__")
    names = vars(module)
    names.update(PRISTINE, __file__=whole if NAMES_WHOLE_PATHS else path)
    names["__loader__"] = type(names["__loader__"])("__main__", names["__file__"])
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[-1:] = argv
    sys.argv[:] = argv
    if sys.path[0] == __file__.rpartition("/")[0]:
        sys.path[0] = whole.rpartition("/")[0]
    sys.modules["__main__"] = module
    return names


def compiled(path: str) -> "Any":
    with open(path, "rb", buffering=0) as stream:
        source = stream.read()
    # The interpreter is stricter with a file than `compile` is, so it must judge any other encoding itself.
    source.decode()
    return compile(source, path, "exec", dont_inherit=True)


def would_do_more_at_exit() -> bool:
    """Whether dismantling the interpreter might do more that can be noticed than flush its two streams."""
    if _thread._count() or sys.stdout is not sys.__stdout__ or sys.stderr is not sys.__stderr__:
        return True
    if gc.get_freeze_count() > FROZEN:
        return True
    # Foreign code has buffers and handlers of its own.
    for name in sys.modules.keys() - MODULES:
        origin = str(getattr(sys.modules[name], "__file__", ""))
        if name == "_ctypes" or (origin.endswith(".so") and "/lib-dynload/" not in origin):
            return True
    made = gc.get_objects()
    kinds = set(map(type, made))
    # The instances of a class without fields may be untracked, but the class is not.
    kinds.update(it for it in made if issubclass(type(it), type))
    if any(hasattr(kind, "__del__") and kind not in IN_MEMORY for kind in kinds):
        return True
    callbacks = (it.__callback__ for it in made if issubclass(type(it), _weakref.ref))
    return any(it is not None and not is_housekeeping(it) for it in callbacks)


def is_housekeeping(callback: object) -> bool:
    """Whether it only takes a class out of an abstract class's cache, or an object out of a weak set."""
    is_abcs = type(callback) is type(len) and getattr(callback, "__name__", "") == "_destroy"
    return is_abcs or getattr(callback, "__module__", "") == "_weakrefset"


def flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()


def leave(code: object) -> None:
    """Takes the first steps of the interpreter's ending. If the rest could not be noticed, it exits at once."""
    try:
        is_short = IS_CPYTHON and time.process_time() < SHORT_RUN
        if type(code) is not int or not 0 <= code < 256 or not is_short or _thread._count():
            return
        flush()
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        if not would_do_more_at_exit():
            flush()
            posix._exit(code)
    except Exception:  # noqa: BLE001, S110
        # The script has changed something that is used here, and the interpreter knows best what follows.
        pass


def prepare() -> None:
    """Does once what every child would otherwise pay for, and leaves nothing for a collection to find."""
    compile("def f(): return [x for x in ()]", "", "exec")
    if IS_CPYTHON:
        gc.collect()
        gc.freeze()


PRISTINE = {name: value for name, value in globals().items() if name.startswith("__")}
PRISTINE["__doc__"] = None
NAMES_WHOLE_PATHS = IS_CPYTHON and sys.version_info >= (3, 9)
MODULES = set(sys.modules)
prepare()
FROZEN = gc.get_freeze_count() if IS_CPYTHON else 0
posix.write(1, b"ready")
posix.fork()

script = become(read_command_line())
try:
    exec(compiled(script["__file__"]), script)  # noqa: S102
except SystemExit as request:
    leave(0 if request.code is None else request.code)
    raise
else:
    if IS_CPYTHON:
        script.pop("__file__", None)
        script.pop("__cached__", None)
    leave(0)
finally:
    del script
    if IS_CPYTHON:
        gc.unfreeze()

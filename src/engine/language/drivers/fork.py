"""Runs a Python program on many inputs, forking for each. `batch.rs` describes what is read and written."""

import atexit
import gc
import os
import signal
import sys
from types import CodeType, ModuleType

INPUT, ERRORS = ".batch-input", ".batch-errors"
# Importing these has no effect that a program could miss, so it is done once for all inputs.
PRELOADED = {
    "array", "bisect", "collections", "copy", "dataclasses", "datetime", "decimal", "enum", "fractions",
    "functools", "heapq", "io", "itertools", "math", "numpy", "operator", "queue", "random", "re",
    "statistics", "string", "threading", "time", "typing",
}


def names_in(code: CodeType) -> "set[str]":
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def load(path: str) -> CodeType:
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    for name in sorted(PRELOADED & names_in(code)):
        try:
            __import__(name)
        except ImportError:
            continue
    return code


def run_and_exit(code: CodeType) -> None:
    """Does what the interpreter does with a script. An uncaught error ends the process in the usual way."""
    module = ModuleType("__main__")
    vars(module).update(__file__=code.co_filename, __builtins__=sys.modules["builtins"])
    sys.modules["__main__"] = module
    try:
        exec(code, vars(module))  # noqa: S102
    except SystemExit as request:
        if request.code not in (None, 0):
            raise
    if sys.implementation.name != "cpython":
        sys.exit()
    # CPython takes longer to dismantle itself than a small input takes, so only the visible steps are done.
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush()
    # A file that the program left open is flushed when its last reference goes.
    vars(module).clear()
    gc.collect()
    flush()
    os._exit(0)


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def start(code: CodeType, seconds: float) -> "tuple[int, int]":
    """Returns the child's id, and the pipe that it prints to."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        os.close(reading)
        streams = (os.open(INPUT, os.O_RDONLY), writing, os.open(ERRORS, os.O_WRONLY))
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, 2 * seconds)
        run_and_exit(code)
    os.close(writing)
    return child, reading


def read(stream: int, most: int) -> bytes:
    """Reads to the end, or until there are more than `most` bytes."""
    parts = []
    while most >= 0:
        part = os.read(stream, 1 << 16)
        if not part:
            break
        parts.append(part)
        most -= len(part)
    return b"".join(parts)


def write(stream: int, data: bytes) -> None:
    while data:
        data = data[os.write(stream, data):]


def main() -> None:
    del sys.argv[0]
    sys.path[0] = os.path.dirname(sys.argv[0])
    # The children inherit `sys.stdin` and `sys.stdout`, so this process leaves their buffers untouched.
    header, _, inputs = read(0, sys.maxsize).partition(b"\n")
    milliseconds, most, *sizes = map(int, header.split())
    code = load(sys.argv[0])
    for name in (INPUT, ERRORS):
        os.close(os.open(name, os.O_CREAT | os.O_WRONLY, 0o600))
    files = len(os.listdir())
    if hasattr(gc, "freeze"):
        gc.freeze()
    position = 0
    for size in sizes:
        # To cut a file to nothing makes some file systems write it to the disk, so it is overwritten.
        stream = os.open(INPUT, os.O_WRONLY)
        write(stream, inputs[position:position + size])
        os.ftruncate(stream, size)
        os.close(stream)
        position += size
        child, stream = start(code, milliseconds / 1000)
        output = read(stream, most)
        if len(output) > most:
            os.kill(child, signal.SIGKILL)
        status = os.waitpid(child, 0)[1]
        os.close(stream)
        stream = os.open(ERRORS, os.O_RDWR)
        errors = read(stream, most)
        if errors:
            os.ftruncate(stream, 0)
        os.close(stream)
        if os.WIFSIGNALED(status) or len(output) + len(errors) > most or len(os.listdir()) != files:
            return
        write(1, b"%d %d %d\n" % (os.WEXITSTATUS(status), len(output), len(errors)) + output + errors)


main()

"""Uses the part of the standard library that its input names, then prints "ok"."""

import asyncio
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor


def main() -> None:
    """Runs one mode."""
    mode = input()
    context = multiprocessing.get_context("fork")
    if mode == "pool":
        with context.Pool(2) as pool:
            assert pool.map(abs, [-1, -2]) == [1, 2]
    if mode == "queue":
        queue = context.Queue()
        child = context.Process(target=queue.put, args=(7,))
        child.start()
        assert queue.get() == 7
        child.join()
    if mode == "futures":
        with ProcessPoolExecutor(2, context) as executor:
            assert list(executor.map(abs, [-1, -2])) == [1, 2]
    if mode == "manager":
        context.Manager().shutdown()
    if mode == "asyncio":
        assert asyncio.run(asyncio.sleep(0.001, 7)) == 7
    if mode.startswith("/dev/shm/"):
        os.close(os.open(mode, os.O_RDWR | os.O_CREAT | os.O_EXCL))
    print("ok")


if __name__ == "__main__":
    main()

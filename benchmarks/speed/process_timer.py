"""Runs the command in its arguments, and prints its elapsed seconds and peak memory in MB.

This is a separate, small process, because a child's peak memory starts at that of its parent.
"""

import resource
import subprocess
import sys
import time

BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024

if __name__ == "__main__":
    start_s = time.perf_counter()
    exit_status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
    elapsed_s = time.perf_counter() - start_s
    print(elapsed_s, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * BYTES_PER_RSS_UNIT / 1e6)
    sys.exit(exit_status)

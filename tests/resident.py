"""For the checks that run in a process of their own, so it imports no library."""

import os


def resident_bytes():
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[1]) * os.sysconf("SC_PAGESIZE")

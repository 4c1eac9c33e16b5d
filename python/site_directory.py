"""For configure: prints where this Python's packages belong, relative to the given prefix."""

import os
import site
import sys

prefix = os.path.abspath(sys.argv[1])
searched = [
    os.path.relpath(directory, prefix)
    for directory in (*site.getsitepackages(), site.getusersitepackages())
    if directory.startswith(os.path.join(prefix, "lib"))
]
print(searched[0] if searched else "lib/python{}.{}/site-packages".format(*sys.version_info))

"""Tests the wheel, from an environment that has it, PyOpenCL and pytest.

Usage: try_installed.py PROGRAM   (examples/first, built)
"""

import os
import subprocess
import sys

import numpy
import pyopencl
import pyopencl.array

COUNT_WITH_PYOPENCL = "import pyopencl; print([p.name for p in pyopencl.get_platforms()])"


def output(*command: str, **variables: str) -> str:
    """Starts a program as a shell in the environment would."""
    environment = {name: value for name, value in os.environ.items() if name != "OCL_ICD_VENDORS"}
    return subprocess.check_output(command, env=environment | variables, text=True)


def python(code: str, **variables: str) -> str:
    return output(sys.executable, "-c", code, **variables)


(platform,) = (platform for platform in pyopencl.get_platforms() if platform.name == "Weft")
queue = pyopencl.CommandQueue(pyopencl.Context(platform.get_devices()))
numbers = pyopencl.array.arange(queue, 1, 5, dtype=numpy.int32)
assert list((numbers * numbers).get()) == [1, 4, 9, 16]

# Once, also where the cache cannot be written, and under `weft run`.
assert python(COUNT_WITH_PYOPENCL, XDG_CACHE_HOME="/dev/null").count("Weft") == 1
weft = os.path.join(sys.prefix, "bin/weft")
assert output(weft, "run", sys.executable, "-c", COUNT_WITH_PYOPENCL) == "['Weft']\n"

# The system's loader lists it too, and loses no other driver.
others = [line for line in output("clinfo", "--list").splitlines() if line.startswith("Platform")]
listed = python("import os; os.execlp('clinfo', 'clinfo', '--list')")
assert listed.count(": Weft\n") == 1, listed
assert all(line.split(":")[1] in listed for line in others), listed
assert python("import os; print(os.getenv('OCL_ICD_VENDORS'))", OCL_ICD_VENDORS="mine") == "mine\n"

# As conda-forge's loader finds it, from the environment's lib/.
with open(os.path.join(sys.prefix, "etc/OpenCL/vendors/weft-conda.icd")) as file:
    library = file.read().strip().replace("$ORIGIN", os.path.join(sys.prefix, "lib"))
assert output(sys.argv[1], OCL_ICD_VENDORS=library) == "1 4 9 16\n"

assert "weft_opencl/pytest_plugin.py" in output(sys.executable, "-m", "pytest", "-VV")

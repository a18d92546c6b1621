"""Shows Weft to the system's OpenCL loader, in this environment's programs and those they start.

ocl-icd reads one folder of vendor files, and has no way to add a file. So this keeps a folder with
Weft's and links to the system's. It runs as Python starts, and so imports only what is loaded then.
"""

import os
import sys

SYSTEM_FOLDER = "/etc/OpenCL/vendors"


def fill(folder: str, library: str) -> None:
    """Only adds, since processes on several machines may share the folder.

    A loader passes over a link that leads nowhere.
    """
    os.makedirs(folder, mode=0o700, exist_ok=True)
    present = os.listdir(folder)
    if "weft.icd" not in present:
        draft = os.path.join(folder, os.urandom(8).hex())
        with open(draft, "wb") as file:
            file.write(os.fsencode(library) + b"\n")
        os.replace(draft, os.path.join(folder, "weft.icd"))
    for name in os.listdir(SYSTEM_FOLDER) if os.path.isdir(SYSTEM_FOLDER) else []:
        if name != "weft.icd" and name not in present:
            draft = os.path.join(folder, os.urandom(8).hex())
            os.symlink(os.path.join(SYSTEM_FOLDER, name), draft)
            os.replace(draft, os.path.join(folder, name))


def register() -> None:
    root = os.path.normpath(os.path.join(__file__, "../../../../.."))
    library = os.path.join(root, "libexec/weft/libweft.so")
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folders = os.path.join(cache, "weft-vendors")
    chosen = os.environ.get("OCL_ICD_VENDORS") or os.environ.get("OPENCL_VENDOR_PATH")
    # The user's choice stands, but not that of another environment which started this one.
    if chosen and not chosen.startswith(folders + "/"):
        return
    # conda's loader reads the environment's own folder, and keeps the system's drivers out.
    if os.path.isdir(os.path.join(sys.prefix, "conda-meta")):
        return
    if not os.path.isabs(cache) or not os.path.exists(library):
        return
    try:
        # Under sudo, the home may still be another user's.
        owner = cache if os.path.exists(cache) else os.path.dirname(cache)
        if os.stat(owner).st_uid != os.geteuid():
            return
        fill(folders + root, library)
    except OSError:
        return  # Python must start all the same. PyOpenCL and `weft run` need no such folder.
    os.environ["OCL_ICD_VENDORS"] = folders + root

"""convert.py FORMAT INPUT OUTPUT VARIANT MOST_BYTES MOST_INSTANCES: a model as GLB. See io/importer.h."""

import errno
import gc
import importlib
import os
import sys
from pathlib import Path

from job import Job, Refusal, say

FAILED = 1
NOT_INSTALLED = 3
OUT_OF_MEMORY = 4
DISK_FULL = 5
STATUS_OF_ERRNO = {errno.ENOMEM: OUT_OF_MEMORY, **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), DISK_FULL)}


def main() -> int:
    name, source, output, variant, most_bytes, most_instances = sys.argv[1:]
    # Python was started without PYTHONPATH, whose empty and relative entries would find modules in the working folder.
    sys.path[1:1] = filter(os.path.isabs, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more only slow the start, since the matrices are tiny
    gc.disable()  # a reader makes millions of small objects, and keeps them all
    try:
        reader = importlib.import_module(f"read_{name}")
        job = Job(Path(source), variant, int(most_bytes), int(most_instances))
        reader.read(job).save(Path(output))
        return 0
    except ModuleNotFoundError:
        return NOT_INSTALLED
    except MemoryError:
        return OUT_OF_MEMORY
    except ImportError as error:
        say("error", f"its reader could not be loaded ({error})")
    except Refusal as refusal:
        say("error", str(refusal))
    except Exception as error:  # the libraries have many kinds, and pass on what a file has wrong
        if isinstance(error, OSError) and error.errno in STATUS_OF_ERRNO:
            return STATUS_OF_ERRNO[error.errno]
        say("error", f"it is damaged or cut short ({type(error).__name__}: {error})")
    return FAILED


if __name__ == "__main__":
    os._exit(main())  # taking the scene apart would only cost time

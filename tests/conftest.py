import gc
import os

# Two test processes share the machine, and thread pools that fight for it slow both.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


# With every library loaded, collecting at the usual rate takes a tenth of the run.
gc.set_threshold(100_000, 20, 50)

"""The Streamlit code that the pages share."""

import os

# Read when NumPy and scikit-learn load. Their threads spin while they wait for one another, which makes a page several
# times slower whenever the cores are shared, as they are with a browser or a second visitor.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")

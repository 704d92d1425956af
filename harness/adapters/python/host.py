"""The program in which a Python module runs. See ../host-protocol.ts."""

import sys

from skillgate_host.serve import serve

# The library finds its own folder here, as it would if it were run as a script, and never ours.
del sys.path[0]
serve()

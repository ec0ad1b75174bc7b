"""`python -m oclreg` runs the command."""

import os
import signal
import sys

signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that.
os.execv(os.path.join(os.path.dirname(__file__), "bin", "oclreg"), ["oclreg", *sys.argv[1:]])

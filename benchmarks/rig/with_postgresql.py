"""Runs a command with TEST_DATABASE_URL naming a PostgreSQL server that lasts as long as the command."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.rig.services import PostgreSQL

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as logs, PostgreSQL(Path(logs)) as server:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": server.new_database()}))

"""Running navmend and its peers, each test in a folder of its own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).parent


class InteropTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_tool(self, *words):
        done = subprocess.run(
            list(map(str, words)), cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, 0, f"{words}: {done.stderr}")
        return done

    def navmend(self, command, log, out, *flags):
        """Returns the output's path."""
        self.run_tool(os.environ["NAVMEND"], command, log, "-o", out, *flags)
        return self.folder / out

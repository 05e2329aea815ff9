"""Real servers and real Swatchfinder processes on this machine, for the fault and load scripts and for tests."""

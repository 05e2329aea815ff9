#!/usr/bin/env python
from swatchfinder.cli import main

main()

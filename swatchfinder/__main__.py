from swatchfinder.cli import main

main()

from shadeloom.cli import main

main()

from gitbench.cli import main

main()

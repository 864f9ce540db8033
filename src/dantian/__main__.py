from dantian.cli import main

main()

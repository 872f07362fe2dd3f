from wekacs.cli.main import main

main()

from warpspot.cli.main import main

main()

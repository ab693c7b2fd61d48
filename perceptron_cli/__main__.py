from perceptron_cli.cli.main import main

main()

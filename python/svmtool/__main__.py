"""`python -m svmtool` is the `svmtool` command, for when that is not on the PATH."""
from svmtool_command import main

if __name__ == "__main__":
    main()

"""The pipeline's last stage, in the project's folder."""

from pathlib import Path

from flappylab.errors import run_command
from flappylab.reporting.report import report
from flappylab.runs.project import Project

if __name__ == "__main__":
    run_command(lambda: print(report(Project(Path("params.yaml")))))

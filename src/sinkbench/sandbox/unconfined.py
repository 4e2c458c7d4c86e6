"""No isolation: a plain copy, an empty home and a cleared environment, with the files and the network in reach."""

from sinkbench.sandbox.interface import Job, Launch
from sinkbench.sandbox.workspace import Workspace


class Unconfined:
    isolation = "none"

    def isolation_of(self, job: Job) -> str:
        return self.isolation

    def obstacle(self) -> str | None:
        return None

    def inside(self, workspace: Workspace) -> Workspace:
        return workspace

    def launch(self, job: Job, workspace: Workspace) -> Launch:
        return Launch(job.command)

"""Why a command was not carried out. Each message is for the user, and nothing has changed when one is raised."""


class WorkspaceError(ValueError):
    """The command makes no sense in this state, or cannot be recorded."""


class ParadoxRemains(WorkspaceError):
    """The relaxation would leave a paradox, and was not marked as partial."""

    def __init__(self, message: str, certified: bool = False) -> None:
        super().__init__(message)
        self.certified = certified


class AwaitingApproval(WorkspaceError):
    """The decision has been sent to its owners, and takes effect once they approve."""

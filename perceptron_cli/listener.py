"""How work tells its caller what is happening, without printing anything itself."""


class Listener:
    """Hears notes and progress, and ignores them. The command line passes one that prints."""

    def note(self, message: str) -> None:
        """Hear something that the user should know, but that does not stop the work."""

    def progress(self, task: str, done: int, total: int) -> None:
        """Hear how far a task has come."""


SILENT = Listener()

"""Which documents are never completed, indexed or used as context."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

from reticent.errors import ReticentError
from reticent.settings import Settings
from reticent.text.uri import path_of

_SECRET_FILES = GitIgnoreSpec.from_lines(
    """
    .env .env.* .env-* .env_* *.env .envrc .flaskenv .dev.vars !.env/
    *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.gpg *.asc *.ovpn
    id_rsa* id_dsa* id_ecdsa* id_ed25519* .ssh/ .gnupg/ .aws/ .kube/ kubeconfig
    .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials .dockercfg
    **/.docker/config.json *.tfvars *.tfstate *.tfstate.* credentials !credentials/
    credentials.json client_secret*.json service-account*.json
    secret.json secret.y*ml secrets.json secrets.y*ml secrets.toml *.secret *.secrets
    """.split()  # noqa: SIM905
)
_SECRET_LANGUAGES = frozenset(["dotenv", "env"])
# Commit boxes, consoles and chat inputs are documents too, but nobody writes code in them.
_NOT_CODE_SCHEMES = ("vscode-scm:", "debug:", "output:", "comment:", "chatSessionInput:")
_NOT_CODE_LANGUAGES = frozenset(["scminput", "git-commit", "gitcommit", "git-rebase", "log"])


class Exclusions:
    def __init__(self, settings: Settings, folders: Sequence[Path]) -> None:
        self.folders = tuple(folders)
        self._languages = settings.languages
        try:
            # Most file systems ignore case, and excluding too much is the safe side.
            self._patterns = GitIgnoreSpec.from_lines(
                pattern.lower() for pattern in settings.exclude if not pattern.startswith("!")
            )
        except ValueError as error:
            raise ReticentError(
                f"The setting reticent.exclude is wrong: {error}. "
                "Completions are off until it is fixed."
            ) from error

    def reason(self, uri: str, language: str) -> str | None:
        """Why this document is excluded, if it is."""
        if uri.startswith(_NOT_CODE_SCHEMES) or language in _NOT_CODE_LANGUAGES:
            return "Reticent completes only code."
        if not self.allow_language(language):
            return f"Completions are switched off for {language} in reticent.languages."
        path = path_of(uri)
        # Git's diff views put ".git" after the name, and a link is what it leads to.
        names = {path, Path(str(path).removesuffix(".git")), self._target(path)}
        if language in _SECRET_LANGUAGES or any(map(self._is_secret, names)):
            return "This file is excluded, because files of its kind hold secrets."
        if any(map(self._is_listed, names)):
            return "This file is excluded by reticent.exclude."
        return None

    def allow_language(self, language: str) -> bool:
        return self._languages.get(language, self._languages.get("*", True))

    def cover(self, path: Path) -> bool:
        return self._is_secret(path) or self._is_listed(path)

    def folder_of(self, path: Path) -> Path | None:
        return next((folder for folder in self.folders if path.is_relative_to(folder)), None)

    def name_of(self, path: Path) -> str:
        """A name for prompts, which gives away nothing above the workspace folder."""
        return path.relative_to(self.folder_of(path) or path.parent).as_posix()

    @staticmethod
    def _target(path: Path) -> Path:
        try:
            return path.resolve() if path.is_absolute() else path
        except (OSError, RuntimeError, ValueError):  # A loop of links, or no valid path at all.
            return path

    @staticmethod
    def _is_secret(path: Path) -> bool:
        return _SECRET_FILES.match_file(path.as_posix().lower())

    def _is_listed(self, path: Path) -> bool:
        if not self._patterns.patterns:
            return False
        # A pattern may start at any workspace folder that holds the file, or at the disk's root.
        roots = [folder for folder in self.folders if path.is_relative_to(folder)]
        names = [path.relative_to(root).as_posix() for root in roots] + [path.as_posix()]
        return any(self._patterns.match_file(PurePosixPath(name.lower())) for name in names)

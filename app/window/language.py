"""The window's language: the one that was chosen, or else the system's."""

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication

from app.i18n import use_languages
from app.window.preferences import stored

LANGUAGES = {"en": "English", "zh": "简体中文"}  # each in itself, for one who cannot read the other


def apply_language(application: QApplication) -> None:
    """Call it before any widget is made."""
    chosen = stored().get("language", "")
    wanted = [chosen] if chosen in LANGUAGES else QLocale().uiLanguages()
    if use_languages([name.replace("-", "_") for name in wanted]) == "zh":
        own = QTranslator(application)  # for the words of Qt's own dialogs and menus
        own.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        application.installTranslator(own)

"""The window's colours, in light and dark."""

from dataclasses import dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QFontInfo, QGuiApplication, QPalette
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QWidget

from resources import FOLDER


@dataclass(frozen=True)
class Colours:
    window: str
    base: str
    button: str
    border: str
    text: str
    muted: str
    accent: str  # blue and orange stay apart under the common kinds of colour blindness
    on_accent: str
    selected: str
    second: str
    error: str


LIGHT = Colours(
    window="#f3f4f6", base="#ffffff", button="#fbfbfc", border="#d7dae0", text="#1b1f27",
    muted="#5d6573", accent="#2563c9", on_accent="#ffffff", selected="#d9e6fb", second="#c75b00",
    error="#c62828",
)  # fmt: skip
DARK = Colours(
    window="#24272e", base="#1a1c21", button="#353943", border="#3c414c", text="#e6e8ec",
    muted="#9ea6b4", accent="#6fa5f7", on_accent="#10141b", selected="#2c4166", second="#f2a54a",
    error="#ff8078",
)  # fmt: skip

# Named, since a system left to itself may pick the Japanese forms of the characters.
CHINESE_FONTS = (
    "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei", "Hiragino Sans GB", "Source Han Sans SC",
    "Noto Sans SC", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Noto Sans CJK JP", "SimHei",
    "Heiti TC", "Arial Unicode MS", "Droid Sans Fallback",
)  # fmt: skip


def colours() -> Colours:
    """Those in use."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def tint(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def zoom() -> float:
    """How much larger than the system's the window's text is."""
    application = QApplication.instance()
    return (application and application.property("zoom")) or 1.0


def scale_font(widget: QWidget, factor: float, bold: bool = False) -> None:
    """To a multiple of the window's size of text, whatever the zoom."""
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * factor)
    font.setBold(bold)
    widget.setFont(font)
    widget.setProperty("font scale", factor)
    if isinstance(widget, QAbstractScrollArea):  # a style sheet keeps it from inheriting a change
        widget.viewport().setFont(font)


def apply_theme(name: str, new_zoom: float) -> bool:
    """Set the palette and the font; `name` is light, dark or system. Whether either changed."""
    application = _application()
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if name == "dark" or (name != "light" and system_is_dark) else LIGHT
    if (chosen.base, new_zoom) == (application.property("base colour"), zoom()):
        return False
    if not application.property("base colour"):
        application.setStyle("Fusion")
    font = application.font()
    font.setFamilies(
        [QFontInfo(font).family(), *filter(QFontDatabase.hasFamily, CHINESE_FONTS)][:2]
    )
    font.setPointSizeF(font.pointSizeF() * new_zoom / zoom())
    application.setProperty("zoom", new_zoom)
    application.setProperty("base colour", chosen.base)
    application.setFont(font)
    application.setPalette(_palette(chosen))
    return True


def apply_style_sheet() -> None:
    """It serves every theme. Widgets are built far faster before it is set."""
    if not _application().styleSheet():
        template = Template((FOLDER / "window.qss").read_text("utf-8"))
        _application().setStyleSheet(template.substitute(icons=(FOLDER / "icons").as_posix()))


def restyle(widget: QWidget) -> None:
    """Under a style sheet, a widget keeps its old font and colours until it is told."""
    widget.style().unpolish(widget)
    widget.style().polish(widget)
    if factor := widget.property("font scale"):
        scale_font(widget, factor, widget.font().bold())


def _application() -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return application


def _palette(c: Colours) -> QPalette:
    palette, role = QPalette(QColor(c.button), QColor(c.window)), QPalette.ColorRole
    texts = role.WindowText, role.Text, role.ButtonText
    for roles, colour in (
        ((role.Base, role.ToolTipBase), c.base),
        ((*texts, role.ToolTipText), c.text),
        ((role.PlaceholderText,), c.muted),
        ((role.Highlight, role.Accent, role.Link), c.accent),
        ((role.HighlightedText,), c.on_accent),
        ((role.Mid,), c.border),
        ((role.AlternateBase,), c.selected),
        ((role.BrightText,), c.error),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(c.muted))
    return palette

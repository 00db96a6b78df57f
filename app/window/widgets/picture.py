"""Saving what a widget paints for itself, as PNG or SVG."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from app.i18n import tr
from app.window.widgets import dialogs
from app.window.widgets.host import request_save
from core.storage.atomic import write_bytes


def save_picture(widget: QWidget, size: QSize, draw: Callable[[QPainter], None]) -> None:
    kinds = dialogs.picture_kinds()
    path = dialogs.ask_save_path(widget, tr("Save picture"), widget.accessibleName(), kinds)
    if not path:
        return
    data = QBuffer()
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(data)
        drawing.setResolution(widget.logicalDpiX())
        drawing.setViewBox(QRect(QPoint(), size))
        with QPainter(drawing) as painter:
            draw(painter)
    else:
        picture = QImage(size * 2, QImage.Format.Format_RGB32)
        picture.setDevicePixelRatio(2)
        with QPainter(picture) as painter:
            draw(painter)
        picture.save(data, "PNG")  # type: ignore[call-overload]
    written = bytes(data.data().data())
    request_save(widget, path, lambda _: write_bytes(path, written))

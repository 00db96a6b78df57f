"""The column of settings on the left of a tab."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from app.window.widgets.layout import GAP

_EMS, _MARGIN, _SCROLL_BAR = 21.5, 14, 12


class Sidebar(QScrollArea):
    def __init__(self, widgets: list[QWidget]) -> None:
        super().__init__(widgetResizable=True)
        self._holder = QWidget()
        side = QVBoxLayout(self._holder)
        side.setContentsMargins(*[_MARGIN] * 4)
        side.setSpacing(GAP + 2)
        for widget in widgets:
            side.addWidget(widget)
        side.addStretch()
        self.setProperty("role", "sidebar")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(self._holder)
        self._fit()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # as after a zoom
            self._fit()
        return super().viewportEvent(event)

    def _fit(self) -> None:
        usual = round(_EMS * self.fontInfo().pixelSize()) + 2 * _MARGIN
        self.setFixedWidth(max(self._holder.minimumSizeHint().width() + _SCROLL_BAR, usual))

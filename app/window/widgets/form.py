"""A form for any settings, made from their declared fields."""

from collections.abc import Callable, Collection
from typing import Any

from PySide6.QtCore import QLocale, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from app.i18n import shown, tr
from app.window.widgets.layout import row
from app.window.widgets.text import Label
from core.explanation import number
from core.settings import Entry, Settings


class _DecimalBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        text = self.locale().toString(value, "f", self.decimals())
        return text.rstrip("0").removesuffix(self.locale().decimalPoint())


class SettingsForm[AnySettings: Settings](QWidget):
    """The main settings, with the rest folded away. A setting with one choice is left out."""

    changed = Signal()

    def __init__(self, defaults: AnySettings, only: Collection[str] = (), columns: int = 1) -> None:
        super().__init__()
        self.fields: dict[str, QWidget] = {}
        self._defaults = defaults
        self._values: dict[str, Callable[[], Any]] = {}
        self._forms: dict[str, QFormLayout] = {}
        entries = [entry for entry in defaults.entries() if len(entry.option.choices or "  ") > 1]
        entries = [entry for entry in entries if entry.name in only or not only]
        main = [entry for entry in entries if not entry.option.advanced] or entries
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(row(*(self._group(main[at::columns]) for at in range(columns))))
        if rest := [entry for entry in entries if entry not in main]:
            self._rest = self._group(rest)
            self.more = QToolButton()
            self.more.setText(tr("More settings"))
            self.more.setCheckable(True)
            self.more.setProperty("role", "flat")
            self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            self.more.toggled.connect(self._unfold)
            column.addWidget(self.more)
            column.addWidget(self._rest)
            self._unfold(False)
        self.changed.connect(self._hide_idle_rows)
        self.show_settings(defaults)

    def add_row(self, label: str, field: QWidget) -> None:
        """Under the main settings, a choice that is no setting, such as one of the models."""
        form = next(iter(self._forms.values()))
        last = form.itemAt(form.count() - 1)
        form.addRow(Label(label), field)
        if last and (before := last.widget()):
            QWidget.setTabOrder(before, field)

    def settings(self) -> AnySettings:
        return self._defaults.updated({name: value() for name, value in self._values.items()})

    def show_settings(self, settings: AnySettings) -> None:
        """Without a `changed` signal. What the form has no field for is kept too."""
        self._defaults = settings
        with QSignalBlocker(self):
            for entry in settings.entries():
                field: Any = self.fields.get(entry.name)
                if isinstance(field, QCheckBox):
                    field.setChecked(entry.value)
                elif isinstance(field, QComboBox):
                    field.setCurrentIndex(field.findData(entry.value))
                elif field:
                    field.setValue(field.minimum() if entry.value is None else entry.value)
        self._hide_idle_rows()

    def _hide_idle_rows(self) -> None:
        values = {name: value() for name, value in self._values.items()}
        for entry in self._defaults.entries():
            if (when := entry.option.when) and {entry.name, when[0]} <= self.fields.keys():
                applies = self._defaults.applies(entry, values)
                self._forms[entry.name].setRowVisible(self.fields[entry.name], applies)

    def _unfold(self, unfolded: bool) -> None:
        self._rest.setVisible(unfolded)
        self.more.setArrowType(Qt.ArrowType.DownArrow if unfolded else Qt.ArrowType.RightArrow)

    def _group(self, entries: list[Entry]) -> QWidget:
        group = QWidget()
        form = QFormLayout(group)
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(8)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        for entry in entries:
            name, help = shown(entry.option.label), shown(entry.option.help)
            field = self.fields[entry.name] = self._field(entry)
            self._forms[entry.name] = form
            field.setToolTip(help)
            field.setAccessibleName(name)
            if entry.type is bool:
                form.addRow(field)
            else:
                label = Label(name)
                label.setToolTip(help)
                form.addRow(label, field)
        return group

    def _field(self, entry: Entry) -> QWidget:
        if entry.type is bool:
            box = QCheckBox(shown(entry.option.label))
            box.toggled.connect(self.changed)
            self._values[entry.name] = box.isChecked
            return box
        if entry.option.choices:
            choice = QComboBox()
            for value, label in entry.option.choices.items():
                choice.addItem(shown(label), value)
            choice.currentIndexChanged.connect(self.changed)
            self._values[entry.name] = choice.currentData
            return choice
        return self._number_field(entry)

    def _number_field(self, entry: Entry) -> QWidget:
        assert entry.option.range
        low, high = entry.option.range
        box: Any = QSpinBox() if entry.type is int else _DecimalBox(decimals=6)
        step = 1 if entry.type is int else 0.1
        if entry.type is float and entry.automatic:
            box.setSingleStep(step)
        elif entry.type is float:
            box.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        locale = QLocale()
        locale.setNumberOptions(QLocale.NumberOption.OmitGroupSeparator)
        box.setLocale(locale)
        box.setRange(low - step * entry.automatic, high)  # one step below the range is "Automatic"
        box.setSpecialValueText(tr("Automatic") if entry.automatic else "")
        box.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
        box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        box.setMinimumWidth(70)
        box.valueChanged.connect(self.changed)
        self._values[entry.name] = lambda: box.value() if box.value() >= low else None
        return box


def summary(settings: Settings) -> str:
    """The main settings, and any other that differs from a default, on one line."""
    defaults = type(settings)().record()
    parts = []
    for entry in settings.entries():
        option, value = entry.option, entry.value
        if (
            value is None
            or not settings.applies(entry)
            or len(option.choices or "  ") == 1
            or ((option.advanced or entry.type is bool) and defaults[entry.name] in (value, None))
        ):
            continue
        if option.choices:
            text = shown(option.choices[value])
        else:
            text = (tr("on") if value else tr("off")) if entry.type is bool else number(value)
        named = tr("{name}: {value}", name=option.label, value=text)
        parts.append(text if option.choices and not option.advanced else named)
    return " · ".join(parts)

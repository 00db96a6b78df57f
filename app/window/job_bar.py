"""The bar at the foot of the window: each long job, its progress, its time left and Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QVBoxLayout, QWidget

from app.i18n import shown, tr
from app.window.jobs import Job, JobRunner
from app.window.widgets import layout
from app.window.widgets.text import ElidedLabel, Label


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 59.5:
        return tr("{seconds} s left", seconds=max(round(seconds), 1))
    minutes, rest = divmod(round(seconds), 60)
    return tr("{minutes} min {seconds} s left", minutes=minutes, seconds=rest)


class JobRow(QWidget):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self.label, self.time = ElidedLabel(), Label(role="muted")
        self.time.setMinimumWidth(self.fontMetrics().horizontalAdvance(time_left(659)))
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(220, 6)
        self.stop = QPushButton(tr("Stop and keep"))
        self.stop.setToolTip(tr("End training now, and use the model as it is."))
        self.stop.clicked.connect(self._stop)
        self.cancel = QPushButton(tr("Cancel"))
        self.cancel.clicked.connect(job.task.cancel)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(10)
        row.addWidget(self.label, 1)
        for widget in (self.stop, self.bar, self.time, self.cancel):
            row.addWidget(widget)
        self.refresh()

    def refresh(self) -> None:
        job = self.job
        stage = (
            tr("Waiting for its turn") if job.thread is None else shown(job.stage or tr("Starting"))
        )
        self.label.setText(tr("{job}: {stage}…", job=job.title, stage=stage))
        self.bar.setMaximum(1000 if job.fraction or job.thread is None else 0)
        self.bar.setValue(round(job.fraction * 1000))
        self.time.setText(time_left(job.seconds_left))
        self.stop.setVisible(job.can_stop and job.fraction > 0)

    def _stop(self) -> None:
        self.job.progress.stop()
        self.stop.setEnabled(False)


class JobBar(QWidget):
    def __init__(self, runner: JobRunner) -> None:
        super().__init__()
        self.rows: dict[Job, JobRow] = {}
        self.status = ElidedLabel(role="muted")
        self._runner = runner
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(12, 3, 8, 3)
        self._column.setSpacing(3)
        # As high as a job's row, so that the tabs are not laid out again for each job.
        spacer = QPushButton(tr("Cancel"))
        policy = spacer.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        spacer.setSizePolicy(policy)
        self._idle = layout.row(self.status, spacer, stretch=self.status)
        spacer.hide()
        self._column.addWidget(self._idle)
        self._timer = QTimer(self, interval=150)
        self._timer.timeout.connect(self._refresh)
        runner.changed.connect(self._match_jobs)

    def _match_jobs(self) -> None:
        jobs = self._runner.visible_jobs
        for job in self.rows.keys() - jobs:
            row = self.rows.pop(job)
            row.hide()
            row.deleteLater()
        for job in jobs:
            if job not in self.rows:
                self.rows[job] = JobRow(job)
                self._column.addWidget(self.rows[job])
        self._idle.setVisible(not jobs)
        if not jobs:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        for row in self.rows.values():
            row.refresh()

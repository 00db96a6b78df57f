"""The page that looks into a network, in several ways."""

from typing import Any

from app.window.tabs.neural.attention import AttentionPage
from app.window.tabs.neural.gradient import GradientPage
from app.window.tabs.neural.influence import InfluencePage
from app.window.tabs.neural.network import NetworkPage
from app.window.widgets.pages import Page, Pages
from app.window.workspace import Workspace
from core.messages import msg


class InsidePage(Page[Any]):
    title = msg("Inside")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.network, self.influence = NetworkPage(workspace), InfluencePage(workspace)
        self.attention, self.gradient = AttentionPage(workspace), GradientPage(workspace)
        self.views = Pages(self.network, self.influence, self.attention, self.gradient)
        self.influence.field.textEdited.connect(self.attention.field.setText)
        self.attention.field.textEdited.connect(self.influence.field.setText)
        self.build(self.views, stretch=self.views)

    def clear(self) -> None:
        self.views.present(None)

    def fill(self, model: Any) -> None:
        self.views.present(model)

    def take_text(self, text: str) -> None:
        self.influence.field.setText(text)
        self.attention.field.setText(text)

    def turned_to(self) -> None:
        self.views.all[self.views.currentIndex()].turned_to()
